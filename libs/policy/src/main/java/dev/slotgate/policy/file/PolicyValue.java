package dev.slotgate.policy.file;

import static dev.slotgate.policy.Names.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.policy.Names;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One YAML node, read as the type that its key calls for and not as YAML would guess: {@code 007} and {@code no} stay
 * names. A reading that fails reports a problem and comes back empty.
 */
public final class PolicyValue {
    /** No leading zero, which YAML would read as octal. */
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|[1-9][0-9]{0,17}");

    private static final Pattern DECIMAL = Pattern.compile("(0|[1-9][0-9]*)(\\.[0-9]+)?|\\.[0-9]+");

    /** The ids above are the sandbox's: they own the user namespaces that count each step's processes. */
    private static final long MAX_ID = 0xFEFF_FFFFL;

    private static final int MAX_ROOT_BYTES = 1024;

    private final Node node;
    private final String key;
    private final int line;
    private final Problems problems;

    PolicyValue(Node node, String key, int line, Problems problems) {
        this.node = node;
        this.key = key;
        this.line = line;
        this.problems = problems;
    }

    /** Reports a problem; {@code predicate} continues a sentence that starts with this value's key. */
    public void report(String predicate) {
        problems.add(line, (key.isEmpty() ? "the policy" : key) + " " + predicate);
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isEmptyList() {
        return node instanceof SequenceNode list && list.getValue().isEmpty();
    }

    /** A mapping that may hold only these keys. */
    public Optional<Mapping> mapping(List<String> keys) {
        return mapping().map(mapping -> mapping.restrictTo(keys));
    }

    /** The items of a list that could be read. */
    public <T> List<T> each(Function<PolicyValue, Optional<T>> reading) {
        if (!(node instanceof SequenceNode list)) {
            reportExpected("a list, such as [a, b]");
            return List.of();
        }
        return list.getValue().stream()
                .flatMap(item -> reading.apply(new PolicyValue(item, key, lineOf(item), problems)).stream())
                .toList();
    }

    /** As {@link #each}, where a lone value is a list of one. */
    public <T> List<T> oneOrEach(Function<PolicyValue, Optional<T>> reading) {
        return node instanceof ScalarNode ? reading.apply(this).stream().toList() : each(reading);
    }

    /** The parser's {@link IllegalArgumentException} continues a sentence about the text. */
    public <T> Optional<T> parsed(Function<String, T> parser) {
        try {
            return scalar(text -> true, "text").map(parser);
        } catch (IllegalArgumentException e) {
            report("has " + found() + ", which " + e.getMessage());
            return Optional.empty();
        }
    }

    public Optional<Located<String>> name(Predicate<String> valid, String expected) {
        return scalar(valid, expected).map(this::located);
    }

    public Optional<Located<String>> user() {
        return name(Names::isFileName, "a user's name (" + Names.FILE_NAME_RULE + ")");
    }

    public Optional<Located<AbsolutePath>> path() {
        return scalar(
                        text -> text.startsWith("/")
                                && Names.isOneLine(text)
                                && text.getBytes(UTF_8).length <= MAX_ROOT_BYTES,
                        "an absolute path of at most " + MAX_ROOT_BYTES + " bytes")
                .map(text -> located(AbsolutePath.of(text)));
    }

    /** A uid or gid, which is never root's. */
    public Optional<Located<Long>> id() {
        if (node instanceof ScalarNode scalar && scalar.getValue().equals("0")) {
            report("must not be 0: no step runs with root's uid or gid");
            return Optional.empty();
        }
        return number(1, MAX_ID).map(this::located);
    }

    public Optional<Long> number(long min, long max) {
        return scalar(
                        text -> WHOLE_NUMBER.matcher(text).matches()
                                && Long.parseLong(text) >= min
                                && Long.parseLong(text) <= max,
                        "a whole number from " + min + " to " + max)
                .map(Long::valueOf);
    }

    public Optional<Double> decimal(DoublePredicate valid, String expected) {
        return scalar(text -> DECIMAL.matcher(text).matches() && valid.test(Double.parseDouble(text)), expected)
                .map(Double::valueOf);
    }

    /** One of two keywords, in any letter case. */
    public Optional<Boolean> either(String yes, String no, String expected) {
        return scalar(text -> text.equalsIgnoreCase(yes) || text.equalsIgnoreCase(no), expected)
                .map(yes::equalsIgnoreCase);
    }

    public Optional<Mapping> mapping() {
        if (node instanceof MappingNode mapping) {
            return Optional.of(new Mapping(this, mapping, problems));
        }
        reportExpected("a mapping of keys to values");
        return Optional.empty();
    }

    boolean isNull() {
        return node instanceof ScalarNode && node.getTag().equals(Tag.NULL);
    }

    int line() {
        return line;
    }

    PolicyValue child(String name, int childLine, Node child) {
        return new PolicyValue(child, key.isEmpty() ? name : key + "." + name, childLine, problems);
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private <T> Located<T> located(T value) {
        return new Located<>(value, key, line);
    }

    private Optional<String> scalar(Predicate<String> valid, String expected) {
        if (node instanceof ScalarNode scalar && !isNull() && valid.test(scalar.getValue())) {
            return Optional.of(scalar.getValue());
        }
        reportExpected(expected);
        return Optional.empty();
    }

    private void reportExpected(String expected) {
        report("must be " + expected + ", not " + found());
    }

    private String found() {
        if (node instanceof ScalarNode scalar) {
            return isNull() ? "empty" : quote(scalar.getValue());
        }
        return isList() ? "a list" : "a mapping";
    }
}
