package dev.slotgate.sandbox.denials;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a failed call turns out to mean for one of its targets. */
sealed interface Cause {
    /**
     * The call was denied.
     *
     * @param resolved absent unless it is about a path
     * @param why completes "alice cannot read x: ..."
     * @param fix put into words only for a denial that is kept, since a step may meet millions
     */
    record Denied(
            Code code,
            String written,
            @Nullable AbsolutePath resolved,
            String why,
            Supplier<Advice> fix,
            @Nullable BlockedAt blockedAt)
            implements Cause {}

    /** The path does not exist, on the host either. */
    record NotFound(AbsolutePath path) implements Cause {}

    /** Nothing about this target explains the failure. */
    record Innocent() implements Cause {}
}
