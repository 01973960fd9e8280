package dev.slotgate.schemas;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Points in time as people write them: an age, a date or a time. */
public final class Moments {
    private static final Pattern AGE_PART = Pattern.compile("([0-9]++) *+([SMHDW]) *+");
    private static final Pattern AGE = Pattern.compile("(?:" + AGE_PART + ")++");

    private Moments() {}

    /**
     * A time without an offset is in the clock's zone.
     *
     * @throws IllegalArgumentException with the rest of a sentence about the text
     */
    public static Instant parse(String written, Clock clock) {
        String text = written.strip().toUpperCase(Locale.ROOT);
        try {
            Instant moment =
                    AGE.matcher(text).matches() ? clock.instant().minus(age(text)) : dated(text, clock.getZone());
            // Kafka has no time before 1970, and neither has the trail.
            return Instant.ofEpochMilli(Math.max(0, moment.toEpochMilli()));
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    "is not an age such as 2h, a date such as 2026-03-01, or a time such as 2026-03-01T12:00Z", e);
        }
    }

    /** In the largest unit of which there are at least two, such as {@code 90m}. */
    public static String brief(Duration span) {
        if (span.toDays() > 1) {
            return span.toDays() + "d";
        }
        if (span.toHours() > 1) {
            return span.toHours() + "h";
        }
        return span.toMinutes() > 1 ? span.toMinutes() + "m" : span.toSeconds() + "s";
    }

    private static Duration age(String text) {
        return AGE_PART.matcher(text).results().map(Moments::part).reduce(Duration.ZERO, Duration::plus);
    }

    private static Duration part(MatchResult part) {
        long amount = Long.parseLong(part.group(1));
        return switch (part.group(2)) {
            case "S" -> Duration.ofSeconds(amount);
            case "M" -> Duration.ofMinutes(amount);
            case "H" -> Duration.ofHours(amount);
            case "D" -> Duration.ofDays(amount);
            default -> Duration.ofDays(amount).multipliedBy(7);
        };
    }

    private static Instant dated(String text, ZoneId zone) {
        if (!text.contains(":")) {
            return LocalDate.parse(text).atStartOfDay(zone).toInstant();
        }
        String iso = text.replaceFirst(" ?UTC$", "Z")
                .replaceFirst(" ", "T")
                .replaceFirst(" ?([+-][0-9]{2}):?([0-9]{2})$", "$1:$2");
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
        return time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : Instant.from(time);
    }
}
