package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Codec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Turns events into rows, inside the caller's transaction. The rows do not depend on how events are batched. */
final class Projection {
    private final Handle sql;
    private final Bodies bodies;

    private record AttemptKey(String requestId, String decisionId) {}

    private record Stored(long seq, Attempt attempt) {}

    Projection(Handle sql, Bodies bodies) {
        this.sql = sql;
        this.bodies = bodies;
    }

    void apply(List<AuditEvent> events) {
        store(events.stream().flatMap(event -> event.getDenials().stream()).toList());
        Map<AttemptKey, List<AuditEvent>> attempts = new LinkedHashMap<>();
        for (AuditEvent event : events) {
            if (event.getAttached() != null) {
                storeAttachment(withoutDenials(event));
            }
            if (event.getDecided() != null || event.getEnforced() != null || event.getFinished() != null) {
                AttemptKey key =
                        new AttemptKey(event.getRequestId(), Objects.requireNonNullElse(event.getDecisionId(), ""));
                attempts.computeIfAbsent(key, unused -> new ArrayList<>()).add(withoutDenials(event));
            }
        }
        for (Map.Entry<AttemptKey, List<AuditEvent>> news : attempts.entrySet()) {
            extend(news.getKey(), news.getValue());
        }
    }

    private void store(List<Denial> denials) {
        PreparedBatch rows = sql.prepareBatch("""
                INSERT INTO denials
                    (request_id, id, time, count, noise, user, host, code, resolved_path, written_path, other_path,
                     destination_host, destination_port, body)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id, id) DO UPDATE
                    SET count = max(count, excluded.count), time = min(time, excluded.time)
                    WHERE excluded.count > count OR excluded.time < time""");
        PreparedBatch labels = sql.prepareBatch("""
                INSERT OR IGNORE INTO denial_labels
                SELECT ?, ?, noise, time, request_id, seq FROM denials WHERE request_id = ? AND id = ?""");
        for (Denial denial : denials) {
            Optional<DestinationKey> destination =
                    Optional.ofNullable(denial.getDestination()).map(DestinationKey::of);
            rows.add(
                    denial.getRequestId(),
                    denial.getId(),
                    denial.getTime().toEpochMilli(),
                    denial.getCount(),
                    denial.getNoise(),
                    denial.getUser(),
                    denial.getHost(),
                    denial.getCode(),
                    denial.getResolvedPath(),
                    Objects.equals(denial.getPath(), denial.getResolvedPath()) ? null : denial.getPath(),
                    denial.getOtherResolvedPath(),
                    destination.map(DestinationKey::host).orElse(null),
                    destination.map(DestinationKey::port).orElse(null),
                    Codec.encode(denial));
            denial.getLabels().forEach((name, value) -> labels.add(name, value, denial.getRequestId(), denial.getId()));
        }
        rows.execute();
        labels.execute();
    }

    private void storeAttachment(AuditEvent event) {
        sql.execute(
                "INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)",
                event.getRequestId(),
                event.getId(),
                event.getTime().toEpochMilli(),
                Codec.encode(event));
    }

    private void extend(AttemptKey key, List<AuditEvent> events) {
        Attempt attempt = sql.select(
                        "SELECT * FROM attempts WHERE request_id = ? AND decision_id = ?",
                        key.requestId(),
                        key.decisionId())
                .map((row, context) -> bodies.attempt(row))
                .findOne()
                .orElse(Attempt.NONE);
        long heard = Long.MIN_VALUE;
        for (AuditEvent event : events) {
            attempt = attempt.with(event);
            heard = Math.max(heard, event.getTime().toEpochMilli());
        }
        AttemptRank rank = attempt.rank();
        sql.execute(
                """
                INSERT INTO attempts (request_id, decision_id, standing, tiebreak, decided, enforced, finished)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id, decision_id) DO UPDATE
                    SET standing = excluded.standing, tiebreak = excluded.tiebreak,
                        decided = excluded.decided, enforced = excluded.enforced, finished = excluded.finished""",
                key.requestId(),
                key.decisionId(),
                order(rank),
                rank == AttemptRank.RETRYABLE ? -endOf(attempt) : attempt.time().toEpochMilli(),
                encode(attempt.decided()),
                encode(attempt.enforced()),
                encode(attempt.finished()));
        summarize(key, attempt, heard);
    }

    /** Points the request's row and labels at whichever of its attempts now stands best. */
    private void summarize(AttemptKey changed, Attempt known, long heard) {
        String id = changed.requestId();
        Stored best = sql.select(
                        "SELECT * FROM attempts WHERE request_id = ? ORDER BY standing, tiebreak, seq LIMIT 1", id)
                .map((row, context) -> new Stored(
                        row.getLong("seq"),
                        row.getString("decision_id").equals(changed.decisionId()) ? known : bodies.attempt(row)))
                .one();
        Attempt attempt = best.attempt();
        long time = attempt.time().toEpochMilli();
        sql.execute(
                """
                INSERT INTO requests (request_id, attempt, time, last_heard, user, status, host, code, within)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id) DO UPDATE
                    SET attempt = excluded.attempt, time = excluded.time, user = excluded.user, status = excluded.status,
                        host = excluded.host, code = excluded.code, within = excluded.within,
                    last_heard = max(last_heard, excluded.last_heard)""",
                id,
                best.seq(),
                time,
                heard,
                attempt.user().orElse(null),
                attempt.status(),
                attempt.host().orElse(null),
                attempt.code().orElse(""),
                attempt.within().orElse(null));
        sql.execute("DELETE FROM labels WHERE request_id = ?", id);
        for (Map.Entry<String, String> label : attempt.labels().entrySet()) {
            sql.execute("INSERT INTO labels VALUES (?, ?, ?, ?)", id, label.getKey(), label.getValue(), time);
        }
    }

    /** Gives the rows of an older store their host and code, which SQL cannot read from the events. */
    void completeOlderRows() {
        record Older(String id, Optional<Attempt> attempt) {}
        List<Older> some;
        do {
            some = sql.select(
                            "SELECT r.request_id AS id, a.* FROM requests r JOIN attempts a ON a.seq = r.attempt WHERE r.code IS NULL LIMIT 500")
                    .map((row, context) -> new Older(row.getString("id"), unlessDamaged(row)))
                    .list();
            some.forEach(older -> sql.execute(
                    "UPDATE requests SET host = ?, code = ? WHERE request_id = ?",
                    older.attempt().flatMap(Attempt::host).orElse(null),
                    older.attempt().flatMap(Attempt::code).orElse(""),
                    older.id()));
        } while (!some.isEmpty());
    }

    /** A search that reaches such a row reports it, and the rebuild that mends it needs a service that starts. */
    private Optional<Attempt> unlessDamaged(ResultSet row) {
        try {
            return Optional.of(bodies.attempt(row));
        } catch (SQLException damaged) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("EnumOrdinal") // AttemptRank is declared in the order of rank.
    private static int order(AttemptRank rank) {
        return rank.ordinal();
    }

    private static long endOf(Attempt attempt) {
        AuditEvent finished = attempt.finished();
        return (finished == null ? attempt.time() : finished.getTime()).toEpochMilli();
    }

    private static AuditEvent withoutDenials(AuditEvent event) {
        return event.getDenials().isEmpty()
                ? event
                : AuditEvent.newBuilder(event).setDenials(List.of()).build();
    }

    private static byte @Nullable [] encode(@Nullable AuditEvent event) {
        return event == null ? null : Codec.encode(event);
    }
}
