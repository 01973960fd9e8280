package dev.slotgate.audit.console;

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

    static String commandLine(List<String> words) {
        return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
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
            case "OUT_OF_MEMORY", "LIMIT_REACHED" -> "limit";
            default -> "refusal";
        };
    }
}
