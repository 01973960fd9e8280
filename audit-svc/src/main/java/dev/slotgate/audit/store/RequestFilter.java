package dev.slotgate.audit.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What requests must all match. An absent part matches anything. */
public record RequestFilter(
        List<Label> labels,
        @Nullable String user,
        @Nullable String status,
        @Nullable String host,
        @Nullable String code,
        @Nullable Instant since,
        @Nullable Instant until) {
    public record Label(String name, String value) {}
}
