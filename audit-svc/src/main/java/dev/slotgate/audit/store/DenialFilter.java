package dev.slotgate.audit.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What denials must all match. An absent part matches anything.
 *
 * @param pathPrefix the literal start of the resolved path, the path as written, or a rename's other resolved path
 * @param withNoise whether routine probes are listed too
 */
public record DenialFilter(
        @Nullable String requestId,
        @Nullable String user,
        @Nullable String code,
        @Nullable String pathPrefix,
        @Nullable Instant since,
        boolean withNoise) {
    public static DenialFilter ofRequest(String requestId, boolean withNoise) {
        return new DenialFilter(requestId, null, null, null, null, withNoise);
    }
}
