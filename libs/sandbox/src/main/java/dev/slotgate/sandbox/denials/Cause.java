package dev.slotgate.sandbox.denials;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Remedy;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a failed call turns out to mean for one of its targets. */
sealed interface Cause {
    /**
     * The call was denied.
     *
     * @param resolved absent for a network address
     * @param why completes "alice cannot read x: ..."
     * @param fix put into words only for a denial that is kept, since a step may meet millions
     */
    record Denied(
            Code code,
            String written,
            @Nullable AbsolutePath resolved,
            String why,
            Supplier<String> fix,
            @Nullable BlockedAt blockedAt,
            @Nullable Remedy remedy)
            implements Cause {
        Denied(
                Code code,
                String written,
                @Nullable AbsolutePath resolved,
                String why,
                Supplier<String> fix,
                @Nullable BlockedAt blockedAt) {
            this(code, written, resolved, why, fix, blockedAt, null);
        }
    }

    /** The path does not exist, on the host either. */
    record NotFound(AbsolutePath path) implements Cause {}

    /** Nothing about this target explains the failure. */
    record Innocent() implements Cause {}
}
