package dev.slotgate.policy.reading;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Code;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Reads requests from JSON, JSON Lines or YAML, in UTF-8 or UTF-16. A bad request or line becomes a refusal, and the
 * next is read. A document whose syntax is broken becomes one refusal, and none of it is sent.
 */
public final class RequestReader {
    private static final int MAX_CHARS = 16 * 1024 * 1024;
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final Pattern COMMENT_OR_BLANK = Pattern.compile("\\s*(#.*|//.*)?");

    private static final Pattern ARRAY_START = Pattern.compile("\\uFEFF?\\s*\\[\\s*(\\{|$)");

    /** A list inside a request holds no objects, and is indented. */
    private static final Pattern ARRAY_END = Pattern.compile("(}\\s*|\n)]\\s*$");

    /** A lone surrogate. No valid input decodes to one, so the request that holds it is refused. */
    private static final String UNDECODABLE = String.valueOf(Character.MAX_LOW_SURROGATE);

    private final Consumer<Entry> sink;

    public RequestReader(Consumer<Entry> sink) {
        this.sink = sink;
    }

    /** Reads what must be exactly one JSON object. */
    public static Entry one(byte[] json) throws IOException {
        StringWriter text = new StringWriter();
        decode(new ByteArrayInputStream(json)).transferTo(text);
        try {
            List<RequestValue> values = JsonSyntax.parse(withoutMark(new StringBuilder(text.toString())), 1);
            return values.size() == 1
                    ? RequestMapper.map(values.get(0))
                    : Entry.refused(null, Code.INVALID_REQUEST, "there must be one request, not " + values.size());
        } catch (SyntaxException e) {
            return e.refusal();
        }
    }

    /** Hands over each line's request as soon as the line is complete. */
    public void stream(InputStream in) throws IOException {
        lines(decode(in));
    }

    /** Takes the syntax from the name's extension, or else from the content. */
    public void read(String fileName, InputStream in) throws IOException {
        String name = fileName.toLowerCase(Locale.ROOT);
        if (name.endsWith(".jsonl") || name.endsWith(".ndjson")) {
            stream(in);
            return;
        }
        Reader reader = decode(in);
        StringBuilder content = new StringBuilder();
        char[] buffer = new char[8192];
        for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
            if (content.append(buffer, 0, count).length() > MAX_CHARS) {
                sink.accept(Entry.refused(null, Code.TOO_LARGE, "the file is over 16 MiB: use a .jsonl file"));
                return;
            }
        }
        try {
            document(name, withoutMark(content));
        } catch (SyntaxException e) {
            sink.accept(e.refusal());
        }
    }

    private void document(String name, String text) throws IOException, SyntaxException {
        String first = text.lines()
                .filter(line -> !COMMENT_OR_BLANK.matcher(line).matches())
                .findFirst()
                .orElse("{")
                .strip();
        try {
            emit(JsonSyntax.parse(text, 1));
        } catch (SyntaxException notJson) {
            boolean yaml = name.endsWith(".yaml") || name.endsWith(".yml");
            boolean bracketed = first.startsWith("{") || first.startsWith("[");
            if (!yaml && !first.startsWith("[") && text.lines().anyMatch(RequestReader::isWholeObject)) {
                lines(new StringReader(text));
            } else if (yaml || !bracketed) {
                emit(YamlSyntax.parse(text));
            } else {
                throw notJson;
            }
        }
    }

    private static boolean isWholeObject(String line) {
        try {
            return line.startsWith("{") && !JsonSyntax.parse(line, 1).isEmpty();
        } catch (SyntaxException e) {
            return false;
        }
    }

    /** An array that spans lines is read as a whole. Line by line, only its last request would be valid. */
    private void lines(Reader reader) throws IOException {
        StringBuilder text = new StringBuilder();
        int first = 1;
        int number = 1;
        for (int c = reader.read(); c >= 0; c = reader.read()) {
            if (c == '\n') {
                number++;
            }
            if (c == '\n' && !isOpenArray(text)) {
                take(text, first);
                text.setLength(0);
                first = number;
            } else if (text.length() <= MAX_CHARS) {
                text.append((char) c);
            }
        }
        take(text, first);
    }

    private static boolean isOpenArray(StringBuilder text) {
        return ARRAY_START.matcher(text).lookingAt()
                && !ARRAY_END
                        .matcher(text)
                        .region(Math.max(0, text.lastIndexOf("\n")), text.length())
                        .find();
    }

    private void take(StringBuilder text, int firstLine) {
        try {
            if (text.length() > MAX_CHARS) {
                sink.accept(Entry.refused(null, Code.TOO_LARGE, "the value at line " + firstLine + " is over 16 MiB"));
            } else {
                emit(JsonSyntax.parse(withoutMark(text), firstLine));
            }
        } catch (SyntaxException e) {
            sink.accept(e.refusal());
        }
    }

    private void emit(List<RequestValue> documents) {
        for (RequestValue document : documents) {
            for (RequestValue request :
                    document instanceof RequestValue.Sequence several ? several.items() : List.of(document)) {
                sink.accept(RequestMapper.map(request));
            }
        }
    }

    private static String withoutMark(StringBuilder text) {
        return text.substring(!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? 1 : 0);
    }

    private static Reader decode(InputStream in) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(in, 2);
        byte[] start = peeked.readNBytes(2);
        peeked.unread(start);
        return new BufferedReader(new InputStreamReader(
                peeked,
                charset(start)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(UNDECODABLE)));
    }

    /** Without a byte-order mark, UTF-16 shows in the NUL beside its first, ASCII, character. */
    private static Charset charset(byte[] start) {
        if (start.length < 2 || start[0] == start[1]) {
            return UTF_8;
        }
        if (start[1] == 0 || (start[0] == (byte) 0xFF && start[1] == (byte) 0xFE)) {
            return UTF_16LE;
        }
        return start[0] == 0 || (start[0] == (byte) 0xFE && start[1] == (byte) 0xFF) ? UTF_16BE : UTF_8;
    }
}
