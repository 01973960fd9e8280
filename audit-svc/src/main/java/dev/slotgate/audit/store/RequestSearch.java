package dev.slotgate.audit.store;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** One page of requests in the order of time, each as the attempt that stands for it. */
final class RequestSearch {
    private RequestSearch() {}

    static Page<Attempt> run(Handle sql, Bodies bodies, RequestFilter filter, Paging paging) {
        List<RequestFilter.Label> labels = filter.labels();
        // The table whose index is walked. CROSS JOIN makes SQLite keep the order of the joins.
        String lead = labels.isEmpty() ? "r" : "l";
        String time = lead + ".time";
        String id = lead + ".request_id";
        Query query = new Query()
                .add("SELECT '' AS sort_path, " + time + ", " + id + ", 0 AS seq, decided, enforced, finished,")
                .add("ifnull(length(decided), 0) + ifnull(length(enforced), 0) + ifnull(length(finished), 0) AS size")
                .add(labels.isEmpty() ? "FROM requests r" : "FROM labels l CROSS JOIN requests r USING (request_id)")
                .add("CROSS JOIN attempts a WHERE a.seq = r.attempt")
                .andEqual("r.user", filter.user())
                .andEqual("r.status", filter.status())
                .andEqual("r.host", filter.host())
                .andEqual("r.code", filter.code())
                .andEqual("r.within", filter.within())
                .andSince(time, filter.since(), paging)
                .andUntil(time, filter.until(), paging);
        if (!labels.isEmpty()) {
            query.add(
                    "AND l.name = ? AND l.value = ?",
                    labels.get(0).name(),
                    labels.get(0).value());
            labels.stream().skip(1).forEach(label -> query.andLabelled("r.request_id", label));
        }
        Cursor after = paging.after();
        if (after != null) {
            String beyond = paging.descending() ? "<" : ">";
            query.add("AND (" + time + ", " + id + ") " + beyond + " (?, ?)", after.time(), after.requestId());
        }
        return query.page(sql, List.of(time, id), paging, (row, context) -> bodies.attempt(row));
    }
}
