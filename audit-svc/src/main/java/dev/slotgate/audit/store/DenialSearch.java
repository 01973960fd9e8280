package dev.slotgate.audit.store;

import dev.slotgate.events.Denial;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of denials, at a cost that follows the page and not the table. Each SELECT walks one index in the order of
 * the answer, and SQLite merges them. That is why a search by path is ordered by path, and any other by time.
 */
final class DenialSearch {
    private static final List<String> PATH_COLUMNS = List.of("resolved_path", "written_path", "other_path");
    private static final String WHOLE = "time, request_id, seq, count, body, length(body) AS size";
    private static final List<String> BY_TIME = List.of("time", "request_id", "seq");
    private static final List<String> BY_PATH = List.of("sort_path", "time", "request_id", "seq");

    /** The digit 0 follows the slash, so this sorts after all that lies in the argument. */
    private static final String PAST_FOLDER = "(? || '0')";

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
        String folder = folder();
        if (folder == null) {
            return runByTime(bodies);
        }
        noiseLevels().forEach(noise -> PATH_COLUMNS.forEach(column -> selectByPath(noise, column, folder)));
        return query.page(sql, BY_PATH, paging, bodies::denial);
    }

    Page<Denial> runByTime(Bodies bodies) throws SQLException {
        noiseLevels().forEach(noise -> selectByTime(noise, "'' AS sort_path, " + WHOLE));
        return query.page(sql, BY_TIME, paging, bodies::denial);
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

    private void selectByTime(boolean noise, String columns) {
        select(noise, columns, filter.user() != null ? "user" : filter.code() != null ? "code" : "time");
        String folder = folder();
        if (folder != null) {
            query.add("AND (FALSE");
            PATH_COLUMNS.forEach(column -> query.add("OR " + isWithin(column), folder, folder, folder));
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

    private void selectByPath(boolean noise, String column, String folder) {
        select(noise, column + " AS sort_path, " + WHOLE, column);
        Cursor after = paging.after();
        // On the side where the cursor bounds the walk, a unary plus keeps the planner from using the folder instead.
        String from = after != null && !paging.descending() ? "+" + column : column;
        String to = after != null && paging.descending() ? "+" + column : column;
        query.add(
                        "AND " + column + " IS NOT NULL AND " + from + " >= ? AND " + to + " < " + PAST_FOLDER,
                        folder,
                        folder)
                .add("AND " + isWithin("+" + column), folder, folder, folder);
        for (String earlier : PATH_COLUMNS.subList(0, PATH_COLUMNS.indexOf(column))) {
            query.add("AND " + isWithin(earlier) + " IS NOT TRUE", folder, folder, folder);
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

    /** Without its last slashes, so the root is the empty text. */
    private @Nullable String folder() {
        String path = filter.path();
        return path == null ? null : path.replaceFirst("/+$", "");
    }

    private static String isWithin(String column) {
        return "(%1$s = ? OR (%1$s >= (? || '/') AND %1$s < %2$s))".formatted(column, PAST_FOLDER);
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
