package dev.slotgate.policy.reading;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON values, and passes over comments. */
final class JsonSyntax {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
            .build();

    private final JsonParser parser;
    private final int firstLine;
    private @Nullable String id;

    private JsonSyntax(JsonParser parser, int firstLine) {
        this.parser = parser;
        this.firstLine = firstLine;
    }

    /** Every top-level value of a text that starts on the given line of its file. */
    static List<RequestValue> parse(String text, int firstLine) throws SyntaxException {
        try (JsonParser parser = JSON.createParser(text)) {
            return new JsonSyntax(parser, firstLine).documents();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<RequestValue> documents() throws IOException, SyntaxException {
        List<RequestValue> documents = new ArrayList<>();
        try {
            while (parser.nextToken() != null) {
                documents.add(value(0));
            }
            return documents;
        } catch (JsonProcessingException e) {
            String problem = e.getOriginalMessage()
                    .replaceAll("(?s) \\([^(]*\\[Source: .*", "")
                    .replace("(code 160)", "(a no-break space; type a plain one)");
            throw new SyntaxException("line " + line() + ": not valid JSON: " + problem, id, e);
        }
    }

    private RequestValue value(int depth) throws IOException {
        if (depth > RequestValue.MAX_DEPTH) {
            throw new JsonParseException(parser, "nested more than " + RequestValue.MAX_DEPTH + " deep");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> mapping(depth);
            case START_ARRAY -> sequence(depth);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> scalar(RequestValue.Type.NUMBER);
            case VALUE_TRUE, VALUE_FALSE -> scalar(RequestValue.Type.BOOLEAN);
            case VALUE_NULL -> scalar(RequestValue.Type.NULL);
            default -> scalar(RequestValue.Type.TEXT);
        };
    }

    private RequestValue scalar(RequestValue.Type type) throws IOException {
        return new RequestValue.Scalar(type, parser.getText());
    }

    private RequestValue sequence(int depth) throws IOException {
        List<RequestValue> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(depth + 1));
        }
        return new RequestValue.Sequence(items);
    }

    private RequestValue mapping(int depth) throws IOException {
        List<RequestValue.Field> fields = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            int line = line();
            parser.nextToken();
            RequestValue value = value(depth + 1);
            if (depth == 0 && name.equals("id") && value instanceof RequestValue.Scalar scalar) {
                id = scalar.text();
            }
            fields.add(new RequestValue.Field(name, line, value));
        }
        return new RequestValue.Mapping(fields);
    }

    private int line() {
        return firstLine + parser.currentLocation().getLineNr() - 1;
    }
}
