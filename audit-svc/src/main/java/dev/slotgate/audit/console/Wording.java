package dev.slotgate.audit.console;

import dev.slotgate.schemas.Shell;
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
    private static final int HASH_DIGITS = 12;

    private Wording() {}

    static String utc(Instant time) {
        return SECONDS.format(time);
    }

    static String brief(Duration span) {
        if (span.toDays() > 1) {
            return span.toDays() + " d";
        }
        if (span.toHours() > 1) {
            return span.toHours() + " h";
        }
        if (span.toMinutes() > 1) {
            return span.toMinutes() + " min";
        }
        return span.toSeconds() > 1 ? span.toSeconds() + " s" : span.toMillis() + " ms";
    }

    static String grouped(Number number) {
        return String.format(Locale.ROOT, "%,d", number.longValue());
    }

    static String shortHash(String hash) {
        return hash.substring(0, Math.min(HASH_DIGITS, hash.length()));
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
            default -> "refusal";
        };
    }
}
