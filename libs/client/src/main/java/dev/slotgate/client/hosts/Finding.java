package dev.slotgate.client.hosts;

import dev.slotgate.schemas.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What one check of a host's self-test found.
 *
 * @param fix present unless all is well
 */
public record Finding(
        String check, Level level, String message, @Nullable String fix) {
    /** A host works in spite of a warning. With a fault it refuses requests, or breaks a promise. */
    public enum Level {
        OK,
        WARNING,
        FAULT
    }

    public static Finding ok(String check, String message) {
        return new Finding(check, Level.OK, message, null);
    }

    public static Finding warning(String check, String message, String fix) {
        return new Finding(check, Level.WARNING, message, fix);
    }

    public static Finding fault(String check, String message, String fix) {
        return new Finding(check, Level.FAULT, message, fix);
    }

    /** The refusal that a request would get. */
    public static Finding fault(String check, Refusal refusal) {
        return fault(check, "[" + refusal.code() + "] " + refusal.message(), refusal.fix());
    }
}
