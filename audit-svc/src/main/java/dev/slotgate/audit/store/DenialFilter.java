package dev.slotgate.audit.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What denials must all match. An absent part matches anything.
 *
 * @param labels of the request that met the denial
 * @param path a path, or a folder above it: the resolved path, the path as written, or a rename's other resolved path
 * @param until the first moment that does not match
 * @param withNoise whether routine probes are listed too
 */
public record DenialFilter(
        @Nullable String requestId,
        @Nullable String user,
        @Nullable String host,
        @Nullable String code,
        List<RequestFilter.Label> labels,
        @Nullable String path,
        @Nullable DestinationKey destination,
        @Nullable Instant since,
        @Nullable Instant until,
        boolean withNoise) {

    public static DenialFilter ofRequest(String requestId, boolean withNoise) {
        return new DenialFilter(requestId, null, null, null, List.of(), null, null, null, null, withNoise);
    }
}
