package dev.slotgate.policy;

import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;

/** Finds where YAML reads a text otherwise than its writer meant, and a parser says nothing or blames another line. */
public final class YamlPitfalls {
    /** In the indentation, or after a dash or a key. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("^[ -]*([\\w.\"'-]+:)?[\\u00A0\\u2007\\u202F]");

    private YamlPitfalls() {}

    /** The first word that the parser would take for a tag or an anchor, and drop from a value. The text must be valid. */
    public static Optional<PolicyProblem> droppedWord(String text, LoaderOptions options) {
        Map<String, Event> unusedAnchors = new LinkedHashMap<>();
        for (Event event : new Yaml(options).parse(new StringReader(text))) {
            if ((event instanceof ScalarEvent scalar && scalar.getTag() != null)
                    || (event instanceof CollectionStartEvent start && start.getTag() != null)) {
                return Optional.of(dropped(event, "!", "a tag"));
            } else if (event instanceof ScalarEvent scalar && scalar.getAnchor() != null) {
                unusedAnchors.put(scalar.getAnchor(), event);
            } else if (event instanceof AliasEvent alias) {
                unusedAnchors.remove(alias.getAnchor());
            }
        }
        return unusedAnchors.values().stream().findFirst().map(event -> dropped(event, "&", "an anchor"));
    }

    private static PolicyProblem dropped(Event event, String mark, String meaning) {
        return new PolicyProblem(
                event.getStartMark().getLine() + 1,
                "YAML takes a word that starts with %s for %s, and would drop it; put the whole value in quotes"
                        .formatted(mark, meaning));
    }

    /** For a text that did not parse: the first no-break space where YAML needs a plain one. */
    public static Optional<PolicyProblem> noBreakSpace(String text) {
        List<String> lines = text.lines().toList();
        return IntStream.range(0, lines.size())
                .filter(index -> NO_BREAK_SPACE.matcher(lines.get(index)).find())
                .mapToObj(index -> new PolicyProblem(
                        index + 1, "it has a no-break space, as text copied from a web page does; type a plain one"))
                .findFirst();
    }
}
