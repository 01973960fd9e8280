package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Codec;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns events into rows, inside the caller's transaction. The rows do not depend on how events are batched. */
final class Projection {
    private final Sql sql;
    private final Bodies bodies;

    private record AttemptKey(String requestId, String decisionId) {}

    private record Stored(long seq, Attempt attempt) {}

    Projection(Sql sql, Bodies bodies) {
        this.sql = sql;
        this.bodies = bodies;
    }

    void apply(List<AuditEvent> events) throws SQLException {
        Map<AttemptKey, List<AuditEvent>> attempts = new LinkedHashMap<>();
        for (AuditEvent event : events) {
            for (Denial denial : event.getDenials()) {
                store(denial);
            }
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

    private void store(Denial denial) throws SQLException {
        sql.update(
                """
                INSERT INTO denials
                    (request_id, id, time, count, noise, user, host, code, resolved_path, written_path, other_path, body)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id, id) DO UPDATE
                    SET count = max(count, excluded.count), time = min(time, excluded.time)
                    WHERE excluded.count > count OR excluded.time < time""",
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
                Codec.encode(denial));
    }

    private void storeAttachment(AuditEvent event) throws SQLException {
        sql.update(
                "INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)",
                event.getRequestId(),
                event.getId(),
                event.getTime().toEpochMilli(),
                Codec.encode(event));
    }

    private void extend(AttemptKey key, List<AuditEvent> events) throws SQLException {
        Attempt attempt = sql.first(
                        "SELECT * FROM attempts WHERE request_id = ? AND decision_id = ?",
                        bodies::attempt,
                        key.requestId(),
                        key.decisionId())
                .orElse(Attempt.NONE);
        long heard = Long.MIN_VALUE;
        for (AuditEvent event : events) {
            attempt = attempt.with(event);
            heard = Math.max(heard, event.getTime().toEpochMilli());
        }
        Standing standing = attempt.standing();
        sql.update(
                """
                INSERT INTO attempts (request_id, decision_id, standing, tiebreak, decided, enforced, finished)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id, decision_id) DO UPDATE
                    SET standing = excluded.standing, tiebreak = excluded.tiebreak,
                        decided = excluded.decided, enforced = excluded.enforced, finished = excluded.finished""",
                key.requestId(),
                key.decisionId(),
                rank(standing),
                standing == Standing.RETRYABLE
                        ? -endOf(attempt)
                        : attempt.time().toEpochMilli(),
                encode(attempt.decided()),
                encode(attempt.enforced()),
                encode(attempt.finished()));
        summarize(key, attempt, heard);
    }

    /** Points the request's row and labels at whichever of its attempts now stands best. */
    private void summarize(AttemptKey changed, Attempt known, long heard) throws SQLException {
        String id = changed.requestId();
        Stored best = sql.first(
                        "SELECT * FROM attempts WHERE request_id = ? ORDER BY standing, tiebreak, seq",
                        row -> new Stored(
                                row.getLong("seq"),
                                row.getString("decision_id").equals(changed.decisionId())
                                        ? known
                                        : bodies.attempt(row)),
                        id)
                .orElseThrow();
        Attempt attempt = best.attempt();
        long time = attempt.time().toEpochMilli();
        sql.update("""
                INSERT INTO requests (request_id, attempt, time, last_heard, user, status) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (request_id) DO UPDATE
                    SET attempt = excluded.attempt, time = excluded.time, user = excluded.user,
                        status = excluded.status, last_heard = max(last_heard, excluded.last_heard)""", id, best.seq(), time, heard, attempt.user().orElse(null), attempt.status());
        sql.update("DELETE FROM labels WHERE request_id = ?", id);
        for (Map.Entry<String, String> label : attempt.labels().entrySet()) {
            sql.update("INSERT INTO labels VALUES (?, ?, ?, ?)", id, label.getKey(), label.getValue(), time);
        }
    }

    @SuppressWarnings("EnumOrdinal") // Standing is declared in the order of rank.
    private static int rank(Standing standing) {
        return standing.ordinal();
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
