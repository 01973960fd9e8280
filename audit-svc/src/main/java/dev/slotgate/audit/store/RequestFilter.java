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
        @Nullable String within,
        @Nullable Instant since,
        @Nullable Instant until) {
    public record Label(String name, String value) {}

    static RequestFilter ofCommandsWithin(String id) {
        return new RequestFilter(List.of(), null, null, null, null, id, null, null);
    }
}
