package dev.slotgate.schemas;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Remedy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The smallest addition to a request that covers the remedies of its denials. Noise and expected denials need none.
 *
 * @param commands to run on the host, in this order
 */
public record Suggestion(List<String> read, List<String> write, List<String> egress, List<String> commands) {
    public static Suggestion of(List<Denial> denials) {
        List<Remedy> remedies = denials.stream()
                .filter(denial -> !denial.getNoise() && !denial.getExpected())
                .map(Denial::getRemedy)
                .filter(Objects::nonNull)
                .toList();
        List<String> write = outermost(values(remedies, "write"), List.of());
        return new Suggestion(
                outermost(values(remedies, "read"), write),
                write,
                values(remedies, "egress").stream().distinct().sorted().toList(),
                remedies.stream()
                        .map(Remedy::getCommand)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
    }

    private static List<String> values(List<Remedy> remedies, String field) {
        return remedies.stream()
                .filter(remedy -> field.equals(remedy.getField()))
                .map(Remedy::getValue)
                .filter(Objects::nonNull)
                .toList();
    }

    /** A folder sorts directly before what it holds. */
    private static List<String> outermost(List<String> paths, List<String> granted) {
        List<AbsolutePath> covers = granted.stream().map(AbsolutePath::of).toList();
        List<AbsolutePath> kept = new ArrayList<>();
        for (AbsolutePath path : paths.stream().map(AbsolutePath::of).sorted().toList()) {
            if ((kept.isEmpty() || !path.isWithin(kept.get(kept.size() - 1)))
                    && covers.stream().noneMatch(path::isWithin)) {
                kept.add(path);
            }
        }
        return kept.stream().map(AbsolutePath::toString).toList();
    }

    /** Lines of YAML, with the commands as comments. None if there is nothing to suggest. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        commands.forEach(command -> lines.add("# on the host, run: " + Text.printable(command)));
        addList(lines, "read", read);
        addList(lines, "write", write);
        addList(lines, "egress", egress);
        return lines;
    }

    private static void addList(List<String> lines, String field, List<String> values) {
        if (!values.isEmpty()) {
            lines.add(field + ":");
            values.forEach(value -> lines.add("  - " + quoted(value)));
        }
    }

    private static String quoted(String value) {
        return value.codePoints()
                .mapToObj(Character::toString)
                .map(each -> Text.printable(each).equals(each)
                        ? each.replace("\\", "\\\\").replace("\"", "\\\"")
                        : "\\U%08x".formatted(each.codePointAt(0)))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
