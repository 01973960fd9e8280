package dev.slotgate.sandbox.step;

import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Limit;
import java.util.Optional;
import java.util.Set;

/**
 * What a step used, and the limits that it ran into.
 *
 * @param reached which of {@code processes}, {@code fileBytes} and {@code cpuSeconds} any of its processes was seen to run into
 * @param filledFolder a private folder that was seen to be full
 */
public record Consumption(
        Usage usage, Optional<MemoryKill> memoryKill, Set<Limit> reached, Optional<String> filledFolder) {
    /** Why the kernel killed the step. */
    public enum MemoryKill {
        AT_ITS_CAP,
        /** The memory that it shared with other steps, or with the host, ran out. */
        FOR_THE_HOST
    }
}
