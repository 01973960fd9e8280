package dev.slotgate.policy.file;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.policy.YamlPitfalls;
import dev.slotgate.schemas.Text;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns bytes into a tree of YAML nodes. No object is constructed and no alias expanded, so any bytes are safe. */
public final class YamlDocument {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_ALIASES = 16;
    private static final int MAX_MESSAGE_LENGTH = 300;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private YamlDocument() {}

    /** Empty exactly if a problem was reported. */
    public static Optional<PolicyValue> parse(byte[] content, Problems problems) {
        return decode(content, problems).flatMap(text -> compose(text, problems));
    }

    private static Optional<String> decode(byte[] content, Problems problems) {
        Charset charset = charsetOf(content);
        CharBuffer chars = CharBuffer.allocate(content.length);
        boolean malformed = charset.newDecoder()
                .decode(ByteBuffer.wrap(content), chars, true)
                .isError();
        String text = chars.flip().toString();
        if (malformed) {
            problems.add(lineAt(text, text.length()), "not valid " + charset + "; save the file as UTF-8");
            return Optional.empty();
        }
        // SnakeYAML makes this check too, but cannot say on which line.
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            if (!StreamReader.isPrintable(text.codePointAt(i))) {
                problems.add(
                        lineAt(text, i), "YAML does not allow the character U+%04X".formatted(text.codePointAt(i)));
                return Optional.empty();
            }
        }
        return Optional.of(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    }

    /** As YAML specifies: by the byte-order mark, or else by the zero byte of a first character that is ASCII. */
    private static Charset charsetOf(byte[] content) {
        if (content.length < 2) {
            return UTF_8;
        }
        int first = Byte.toUnsignedInt(content[0]);
        int second = Byte.toUnsignedInt(content[1]);
        if (first == 0 || (first == 0xFE && second == 0xFF)) {
            return UTF_16BE;
        }
        return second == 0 || (first == 0xFF && second == 0xFE) ? UTF_16LE : UTF_8;
    }

    private static int lineAt(String text, int offset) {
        return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    }

    private static Optional<PolicyValue> compose(String text, Problems problems) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        StreamReader reader = new StreamReader(text);
        try {
            Node root = new Composer(new ParserImpl(reader, options), new Resolver(), options).getSingleNode();
            if (root != null) {
                YamlPitfalls.droppedWord(text, options).ifPresent(found -> problems.add(found.line(), found.message()));
                return Optional.of(new PolicyValue(root, "", root.getStartMark().getLine() + 1, problems));
            }
            problems.add(1, "the file is empty; a policy needs workspace, service and sharedGid");
        } catch (MarkedYAMLException e) {
            YamlPitfalls.noBreakSpace(text).ifPresent(found -> problems.add(found.line(), found.message()));
            Mark mark = e.getProblemMark();
            problems.add((mark == null ? reader.getLine() : mark.getLine()) + 1, invalid(describe(e)));
        } catch (YAMLException | IllegalArgumentException e) {
            problems.add(reader.getLine() + 1, invalid(String.valueOf(e.getMessage())));
        }
        return Optional.empty();
    }

    private static String describe(MarkedYAMLException e) {
        return e.getContext() == null || e.getContextMark() == null
                ? e.getProblem()
                : "%s (%s on line %d)"
                        .formatted(
                                e.getProblem(),
                                e.getContext(),
                                e.getContextMark().getLine() + 1);
    }

    private static String invalid(String why) {
        return "not usable YAML: " + Text.printable(Text.shorten(why, MAX_MESSAGE_LENGTH));
    }
}
