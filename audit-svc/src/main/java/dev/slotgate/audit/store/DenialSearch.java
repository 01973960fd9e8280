package dev.slotgate.audit.store;

import dev.slotgate.events.Denial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * One page of denials, at a cost that follows the page and not the table. Each SELECT walks one index in the order of
 * the answer, and SQLite merges them. That is why a search by path is ordered by path, and any other by time.
 */
final class DenialSearch {
    private static final List<String> PATH_COLUMNS = List.of("resolved_path", "written_path", "other_path");
    private static final String WHOLE = "time, request_id, seq, count, body, length(body) AS size";
    private static final List<String> BY_TIME = List.of("time", "request_id", "seq");
    private static final List<String> BY_PATH = List.of("sort_path", "time", "request_id", "seq");

    /** UTF-8 has no byte FF, so this sorts after all that starts with the argument and before all else that follows. */
    private static final String PAST_PREFIX = "(? || x'ff')";

    private final Sql sql;
    private final boolean indexed;
    private final DenialFilter filter;
    private final Paging paging;
    private final Query query = new Query();
    private String union = "";

    DenialSearch(Sql sql, DenialFilter filter, Paging paging) throws SQLException {
        this.sql = sql;
        this.indexed = !SearchIndexes.areDeferred(sql);
        this.filter = filter;
        this.paging = paging;
    }

    Page<Denial> run(Bodies bodies) throws SQLException {
        String prefix = filter.pathPrefix();
        if (prefix == null) {
            return runByTime(bodies);
        }
        noiseLevels().forEach(noise -> PATH_COLUMNS.forEach(column -> selectByPath(noise, column, prefix)));
        return query.page(sql, BY_PATH, paging, row -> denial(row, bodies));
    }

    Page<Denial> runByTime(Bodies bodies) throws SQLException {
        noiseLevels().forEach(noise -> selectByTime(noise, "'' AS sort_path, " + WHOLE));
        return query.page(sql, BY_TIME, paging, row -> denial(row, bodies));
    }

    List<Sighting> sightings() throws SQLException {
        noiseLevels().forEach(noise -> selectByTime(noise, "time, code, resolved_path"));
        return query.add("ORDER BY time DESC LIMIT ?", paging.limit())
                .list(
                        sql,
                        row -> new Sighting(Instant.ofEpochMilli(row.getLong(1)), row.getString(2), row.getString(3)));
    }

    private List<Boolean> noiseLevels() {
        return filter.withNoise() ? List.of(false, true) : List.of(false);
    }

    private static Denial denial(ResultSet row, Bodies bodies) throws SQLException {
        return Denial.newBuilder(bodies.read(Denial.class, row.getBytes("body")))
                .setCount(row.getLong("count"))
                .setTime(Instant.ofEpochMilli(row.getLong("time")))
                .build();
    }

    private void selectByTime(boolean noise, String columns) {
        select(noise, columns, filter.user() != null ? "user" : filter.code() != null ? "code" : "time");
        String prefix = filter.pathPrefix();
        if (prefix != null) {
            query.add("AND (FALSE");
            PATH_COLUMNS.forEach(column -> query.add("OR " + startsWith(column), prefix, prefix));
            query.add(")");
        }
        Cursor after = paging.after();
        if (after != null) {
            query.add("AND time " + beyond() + "= ?", after.time())
                    .add(
                            "AND (+time, +request_id, +seq) " + beyond() + " (?, ?, ?)",
                            after.time(),
                            after.requestId(),
                            after.seq());
        }
    }

    private void selectByPath(boolean noise, String column, String prefix) {
        select(noise, column + " AS sort_path, " + WHOLE, column);
        Cursor after = paging.after();
        // On the side where the cursor bounds the walk, a unary plus keeps the planner from using the prefix instead.
        String from = after != null && !paging.descending() ? "+" + column : column;
        String to = after != null && paging.descending() ? "+" + column : column;
        query.add(
                "AND " + column + " IS NOT NULL AND " + from + " >= ? AND " + to + " < " + PAST_PREFIX, prefix, prefix);
        for (String earlier : PATH_COLUMNS.subList(0, PATH_COLUMNS.indexOf(column))) {
            query.add("AND " + startsWith(earlier) + " IS NOT TRUE", prefix, prefix);
        }
        if (after != null) {
            query.add("AND (" + column + ", time) " + beyond() + "= (?, ?)", after.path(), after.time())
                    .add(
                            "AND (+" + column + ", +time, +request_id, +seq) " + beyond() + " (?, ?, ?, ?)",
                            after.path(),
                            after.time(),
                            after.requestId(),
                            after.seq());
        }
    }

    private static String startsWith(String column) {
        return "(" + column + " >= ? AND " + column + " < " + PAST_PREFIX + ")";
    }

    private void select(boolean noise, String columns, String index) {
        query.add(union + "SELECT " + columns)
                .add("FROM denials")
                .add(indexed ? "INDEXED BY denials_by_" + (filter.requestId() == null ? index : "request") : "")
                .add("WHERE noise = ?", noise)
                .andEqual("request_id", filter.requestId())
                .andEqual("user", filter.user())
                .andEqual("host", filter.host())
                .andEqual("code", filter.code())
                .andSince("time", filter.since(), paging)
                .andUntil("time", filter.until(), paging);
        filter.labels().forEach(label -> query.andLabelled("denials.request_id", label));
        union = "UNION ALL ";
    }

    private String beyond() {
        return paging.descending() ? "<" : ">";
    }
}
