package dev.slotgate.cli.audit;

import dev.slotgate.schemas.Moments;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --since} or {@code --until}, in the caller's time zone. */
final class Since implements ITypeConverter<Instant> {
    static final String HELP = "Only from then on: an age (90s, 15m, 2h, 7d, 1w), a date (2026-03-01) or a time"
            + " (2026-03-01T12:00, local unless it ends in Z or an offset).";

    private final Clock clock;

    Since() {
        this(Clock.system(ZoneId.systemDefault()));
    }

    Since(Clock clock) {
        this.clock = clock;
    }

    @Override
    public Instant convert(String written) {
        try {
            return Moments.parse(written, clock);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException("\"" + written + "\" " + e.getMessage());
        }
    }
}
