package dev.slotgate.audit.store;

import org.jspecify.annotations.Nullable;

/** Which page of a search is wanted: at most {@code limit} rows, from the start or after a cursor. */
public record Paging(int limit, @Nullable Cursor after, boolean descending) {
    public static final int MAX_LIMIT = 1000;

    public static Paging first(int limit) {
        return new Paging(limit, null, false);
    }
}
