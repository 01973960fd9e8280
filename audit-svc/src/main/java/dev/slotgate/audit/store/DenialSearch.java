package dev.slotgate.audit.store;

import dev.slotgate.events.Denial;
import dev.slotgate.schemas.AbsolutePath;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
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

    private final Handle sql;
    private final boolean indexed;
    private final DenialFilter filter;
    private final Paging paging;
    private final Query query = new Query();
    private String union = "";

    DenialSearch(Handle sql, DenialFilter filter, Paging paging) {
        this.sql = sql;
        this.indexed = !SearchIndexes.areDeferred(sql);
        this.filter = filter;
        this.paging = paging;
    }

    Page<Denial> run(Bodies bodies) {
        String folder = folder();
        if (folder == null || isRelative()) {
            return runByTime(bodies);
        }
        noiseLevels().forEach(noise -> PATH_COLUMNS.forEach(column -> selectByPath(noise, column, folder)));
        return query.page(sql, BY_PATH, paging, (row, context) -> bodies.denial(row));
    }

    Page<Denial> runByTime(Bodies bodies) {
        noiseLevels().forEach(noise -> selectByTime(noise, "'' AS sort_path, " + WHOLE));
        return query.page(sql, BY_TIME, paging, (row, context) -> bodies.denial(row));
    }

    List<Sighting> sightings() {
        noiseLevels().forEach(noise -> selectByTime(noise, "time, code, resolved_path"));
        return query.add("ORDER BY time DESC LIMIT ?", paging.limit())
                .list(
                        sql,
                        (row, context) ->
                                new Sighting(Instant.ofEpochMilli(row.getLong(1)), row.getString(2), row.getString(3)));
    }

    private List<Boolean> noiseLevels() {
        return filter.withNoise() ? List.of(false, true) : List.of(false);
    }

    private void selectByTime(boolean noise, String columns) {
        select(noise, columns, Optional.empty());
        String folder = folder();
        if (folder != null) {
            query.add("AND (FALSE");
            PATH_COLUMNS.forEach(column -> query.add("OR " + isWithin(column), folder, folder, folder));
            if (isRelative()) {
                // The store does not know the workspace, so those names may stand anywhere in a path.
                String names = AbsolutePath.ROOT.resolve(folder.replace("\0", "")) + "/";
                query.add("OR instr(resolved_path || '/', ?) OR instr(other_path || '/', ?)", names, names);
            }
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
        select(noise, column + " AS sort_path, " + WHOLE, Optional.of(column));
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

    private boolean isRelative() {
        String path = filter.path();
        return path != null && !path.isEmpty() && !path.startsWith("/");
    }

    /** Without its last slashes, so the root is the empty text. */
    private @Nullable String folder() {
        String path = filter.path();
        return path == null ? null : path.replaceFirst("/+$", "");
    }

    private static String isWithin(String column) {
        return "(%1$s = ? OR (%1$s >= (? || '/') AND %1$s < %2$s))".formatted(column, PAST_FOLDER);
    }

    /** The index that holds the most of the filter's columns, and then the time. */
    private String timeIndex() {
        if (filter.destination() != null) {
            return "destination";
        }
        Stream<String> columns = Stream.of(
                filter.user() == null ? "" : "user",
                filter.host() == null ? "" : "host",
                filter.code() == null ? "" : "code");
        String index = columns.filter(column -> !column.isEmpty()).collect(Collectors.joining("_"));
        return index.isEmpty() ? "time" : index;
    }

    private void select(boolean noise, String columns, Optional<String> pathIndex) {
        query.add(union + "SELECT " + columns);
        if (filter.requestId() == null
                && pathIndex.isEmpty()
                && filter.destination() == null
                && !filter.labels().isEmpty()) {
            RequestFilter.Label first = filter.labels().get(0);
            query.add("FROM denial_labels CROSS JOIN denials USING (seq, noise, time, request_id)")
                    .add("WHERE name = ? AND value = ?", first.name(), first.value());
        } else {
            String index = filter.requestId() != null ? "request" : pathIndex.orElseGet(this::timeIndex);
            query.add("FROM denials")
                    .add(indexed ? "INDEXED BY denials_by_" + index : "")
                    .add("WHERE TRUE");
        }
        query.add("AND noise = ?", noise)
                .andEqual("request_id", filter.requestId())
                .andEqual("user", filter.user())
                .andEqual("host", filter.host())
                .andEqual("code", filter.code())
                .andSince("time", filter.since(), paging)
                .andUntil("time", filter.until(), paging);
        DestinationKey destination = filter.destination();
        if (destination != null) {
            query.add("AND destination_host = ?", destination.host());
            if (destination.port() != null) {
                query.add("AND destination_port = ?", destination.port());
            }
        }
        filter.labels()
                .forEach(label -> query.add(
                        "AND EXISTS (SELECT 1 FROM denial_labels l WHERE l.seq = denials.seq AND l.name = ? AND l.value = ?)",
                        label.name(),
                        label.value()));
        union = "UNION ALL ";
    }

    private String beyond() {
        return paging.descending() ? "<" : ">";
    }
}
