package dev.slotgate.cli.audit;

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
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code --since}: an age, a date, or a date and time. With no offset, the caller's time zone applies. */
final class Since implements ITypeConverter<Instant> {
    static final String HELP = "Only from then on: an age (90s, 15m, 2h, 7d, 1w), a date (2026-03-01) or a time"
            + " (2026-03-01T12:00, local unless it ends in Z or an offset).";

    private static final Pattern AGE_PART = Pattern.compile("([0-9]++) *+([SMHDW]) *+");
    private static final Pattern AGE = Pattern.compile("(?:" + AGE_PART + ")++");

    private final Clock clock;

    Since() {
        this(Clock.system(ZoneId.systemDefault()));
    }

    Since(Clock clock) {
        this.clock = clock;
    }

    @Override
    public Instant convert(String written) {
        String text = written.strip().toUpperCase(Locale.ROOT);
        try {
            Instant since = AGE.matcher(text).matches() ? clock.instant().minus(age(text)) : moment(text);
            // Kafka has no time before 1970, and neither has the trail.
            return Instant.ofEpochMilli(Math.max(0, since.toEpochMilli()));
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw new TypeConversionException("\"" + written
                    + "\" is not an age such as 2h, a date such as 2026-03-01, or a time such as 2026-03-01T12:00Z");
        }
    }

    private static Duration age(String text) {
        return AGE_PART.matcher(text).results().map(Since::part).reduce(Duration.ZERO, Duration::plus);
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

    private Instant moment(String text) {
        if (!text.contains(":")) {
            return LocalDate.parse(text).atStartOfDay(clock.getZone()).toInstant();
        }
        String iso = text.replaceFirst(" ", "T").replaceFirst(" ?([+-][0-9]{2}):?([0-9]{2})$", "$1:$2");
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
        return time instanceof LocalDateTime local
                ? local.atZone(clock.getZone()).toInstant()
                : Instant.from(time);
    }
}
