package dev.slotgate.audit.console;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.LimitSupport;
import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Moments;
import dev.slotgate.schemas.Shell;
import dev.slotgate.schemas.Text;
import io.quarkus.qute.TemplateExtension;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** How templates spell values: {@code time.utc} calls {@link #utc}. */
@TemplateExtension
public final class Wording {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Wording() {}

    static String utc(Instant time) {
        return SECONDS.format(time);
    }

    static String brief(Duration span) {
        return span.toSeconds() > 1 ? Moments.brief(span) : span.toMillis() + "ms";
    }

    static String grouped(Number number) {
        return String.format(Locale.ROOT, "%,d", number.longValue());
    }

    static String inWords(Usage usage) {
        return Text.of(usage);
    }

    static String enforced(LimitSupport support) {
        return Text.of(support);
    }

    static String shortHash(String hash) {
        return Digests.abbreviate(hash);
    }

    /** As for a shell. A script keeps its lines, where a line break within a word is part of that word. */
    static List<String> commandLines(List<String> words) {
        return words.stream()
                .map(word -> word.contains("\n") ? "'" + word.replace("'", "'\\''") + "'" : Shell.quote(word))
                .collect(Collectors.joining(" "))
                .replace("\t", "    ")
                .lines()
                .toList();
    }

    static List<String> labelPairs(Denial denial) {
        return pairs(denial.getLabels());
    }

    static List<String> labelPairs(Attempt attempt) {
        return pairs(attempt.labels());
    }

    private static List<String> pairs(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .sorted()
                .toList();
    }

    /** Leaves out the middle of a long text, since paths and ids differ at either end. */
    static String abridged(String text, int most) {
        int length = text.codePointCount(0, text.length());
        return length <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most / 2)) + "…"
                        + text.substring(text.offsetByCodePoints(0, length - most / 2));
    }

    /** An element's id, by which a renewed page finds the row that was there before. */
    static String key(String text) {
        return "row-" + Digests.id(text);
    }

    static List<String> asLines(String text) {
        return text.lines().toList();
    }

    static Address requestPage(String id) {
        return Address.ofRequest(id);
    }

    static Address denialsBy(String value, String filter) {
        return Address.of("/").with(filter, value);
    }

    /** The style of a cause. Refusals share one, as there are too many to tell apart by colour. */
    static String tone(String code) {
        return switch (code) {
            case "NO_GRANT", "UNIX_PERMISSIONS", "BLOCKED", "PRIVATE_MOUNT", "NETWORK", "UNEXPLAINED" ->
                code.toLowerCase(Locale.ROOT);
            case "OUT_OF_MEMORY", "LIMIT_REACHED", "SYSCALL_REFUSED" -> "limit";
            default -> "refusal";
        };
    }
}
