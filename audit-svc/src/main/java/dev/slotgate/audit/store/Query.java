package dev.slotgate.audit.store;

import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/**
 * A search being put together. Values only ever travel as arguments. Its rows have the columns of a {@link Cursor}
 * ({@code sort_path}, {@code time}, {@code request_id}, {@code seq}) and their {@code size} in bytes.
 */
final class Query {
    private static final int PAGE_BYTES = 2 << 20;

    private final StringBuilder text = new StringBuilder();
    private final List<Object> arguments = new ArrayList<>();

    Query add(String clause, Object... values) {
        text.append(' ').append(clause);
        arguments.addAll(List.of(values));
        return this;
    }

    Query andEqual(String column, @Nullable String value) {
        return value == null ? this : add("AND " + column + " = ?", value);
    }

    /** A unary plus hides the column from the planner, which would otherwise seek here and not to the cursor. */
    Query andSince(String column, @Nullable Instant since, Paging paging) {
        String hide = paging.after() != null && !paging.descending() ? "+" : "";
        return since == null ? this : add("AND " + hide + column + " >= ?", since.toEpochMilli());
    }

    Query andUntil(String column, @Nullable Instant until, Paging paging) {
        String hide = paging.after() != null && paging.descending() ? "+" : "";
        return until == null ? this : add("AND " + hide + column + " < ?", until.toEpochMilli());
    }

    Query andLabelled(String requestId, RequestFilter.Label label) {
        return add(
                "AND EXISTS (SELECT 1 FROM labels WHERE request_id = " + requestId + " AND name = ? AND value = ?)",
                label.name(),
                label.value());
    }

    <T> List<T> list(Handle sql, RowMapper<T> reader) {
        return sql.select(text.toString(), arguments.toArray()).map(reader).list();
    }

    <T> Page<T> page(Handle sql, List<String> order, Paging paging, RowMapper<T> reader) {
        return sql.select(ordered(order, paging), arguments.toArray()).scanResultSet((opened, context) -> {
            try (context) {
                ResultSet rows = opened.get();
                List<T> items = new ArrayList<>();
                Cursor last = null;
                long bytes = 0;
                while (rows.next()) {
                    if (items.size() == paging.limit() || bytes >= PAGE_BYTES) {
                        return new Page<>(items, last);
                    }
                    items.add(reader.map(rows, context));
                    bytes += rows.getLong("size");
                    last = new Cursor(
                            rows.getString("sort_path"),
                            rows.getLong("time"),
                            rows.getString("request_id"),
                            rows.getLong("seq"));
                }
                return new Page<>(items, null);
            }
        });
    }

    private String ordered(List<String> order, Paging paging) {
        String direction = paging.descending() ? " DESC" : "";
        return order.stream()
                .map(column -> column + direction)
                .collect(Collectors.joining(", ", text + " ORDER BY ", " LIMIT " + (paging.limit() + 1)));
    }
}
