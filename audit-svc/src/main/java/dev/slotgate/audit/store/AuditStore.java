package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Handle;

/**
 * The audit trail, as a pure function of the events that were appended: a repeat adds nothing, and the same events give
 * the same answers. Safe for concurrent use; searches never wait for a write. Faults are {@link StoreException}s.
 */
public final class AuditStore implements AutoCloseable {
    public static final String FILE = "audit.db";

    private static final int COMMANDS_TRACED = 100;
    private static final int PRUNED_AT_ONCE = 2000;

    private final AuditDatabase database;
    private final Bodies bodies;

    public AuditStore(Path folder) {
        database = new AuditDatabase(folder.resolve(FILE));
        bodies = database.read(Bodies::load);
        database.write(sql -> new Projection(sql, bodies).completeOlderRows());
        // A rebuild may have been cut short.
        salvage();
    }

    /** Stores the events together with the position after them, or neither. */
    public void append(List<AuditEvent> events, Position next) {
        database.write(sql -> {
            new Projection(sql, bodies).apply(events);
            sql.execute("DELETE FROM offsets");
            for (Map.Entry<Integer, Long> offset : next.offsets().entrySet()) {
                sql.execute(
                        "INSERT INTO offsets VALUES (?, ?, ?, ?)",
                        next.topicId(),
                        offset.getKey(),
                        offset.getValue(),
                        next.epochs().get(offset.getKey()));
            }
        });
    }

    /** Where reading must go on. */
    public Position position() {
        return database.read(sql -> {
            Map<Integer, Long> offsets = new HashMap<>();
            Map<Integer, Integer> epochs = new HashMap<>();
            return sql.select("SELECT * FROM offsets").reduceRows(Position.NOWHERE, (unused, row) -> {
                int partition = row.getColumn("part", Integer.class);
                offsets.put(partition, row.getColumn("next_offset", Long.class));
                epochs.compute(partition, (key, none) -> row.getColumn("leader_epoch", Integer.class));
                return new Position(row.getColumn("topic_id", String.class), offsets, epochs);
            });
        });
    }

    /** Ordered by path if the filter has an absolute one, which keeps that search quick, and else by time. */
    public Page<Denial> denials(DenialFilter filter, Paging paging) {
        return database.read(sql -> new DenialSearch(sql, filter, paging).run(bodies));
    }

    /** Ordered by time whatever the filter. A rare path makes this read all the denials of the period. */
    public Page<Denial> denialsByTime(DenialFilter filter, Paging paging) {
        return database.read(sql -> new DenialSearch(sql, filter, paging).runByTime(bodies));
    }

    /** The newest matches first. */
    public List<Sighting> sightings(DenialFilter filter, int limit) {
        return database.read(sql -> new DenialSearch(sql, filter, new Paging(limit, null, true)).sightings());
    }

    public Page<Attempt> requests(RequestFilter filter, Paging paging) {
        return database.read(sql -> RequestSearch.run(sql, bodies, filter, paging));
    }

    /** Empty if nothing at all is known of the id. */
    public Optional<Trace> trace(String requestId, boolean withNoise) {
        return database.read(sql -> {
            Optional<Attempt> attempt = sql.select(
                            "SELECT a.* FROM requests r JOIN attempts a ON a.seq = r.attempt WHERE r.request_id = ?",
                            requestId)
                    .map((row, context) -> bodies.attempt(row))
                    .findOne();
            if (attempt.isEmpty()
                    && sql.select("SELECT 1 FROM denials WHERE request_id = ? LIMIT 1", requestId)
                            .mapTo(int.class)
                            .findOne()
                            .isEmpty()) {
                return Optional.empty();
            }
            Page<Denial> denials = new DenialSearch(
                            sql, DenialFilter.ofRequest(requestId, withNoise), Paging.first(Paging.MAX_LIMIT))
                    .run(bodies);
            List<AuditEvent> attachments = sql.select(
                            "SELECT body FROM attachments WHERE request_id = ? ORDER BY time, id", requestId)
                    .map((row, context) -> bodies.read(AuditEvent.class, row.getBytes(1)))
                    .list();
            Page<Attempt> commands = RequestSearch.run(
                    sql, bodies, RequestFilter.ofCommandsWithin(requestId), new Paging(COMMANDS_TRACED, null, true));
            return Optional.of(new Trace(requestId, attempt.orElse(Attempt.NONE), denials, attachments, commands));
        });
    }

    /**
     * Deletes some of what is older than the cutoff, and says whether more may be left. A request goes as a whole, once
     * its last event is that old.
     */
    public boolean pruneSome(Instant cutoff) {
        AtomicBoolean more = new AtomicBoolean();
        database.write(sql -> more.set(prune(sql, cutoff.toEpochMilli()) >= PRUNED_AT_ONCE));
        return more.get();
    }

    private static int prune(Handle sql, long cutoff) {
        List<String> requests = sql.select(
                        "SELECT request_id FROM requests WHERE last_heard < ? LIMIT ?", cutoff, PRUNED_AT_ONCE)
                .mapTo(String.class)
                .list();
        for (String id : requests) {
            for (String table : List.of("labels", "attempts", "requests")) {
                sql.execute("DELETE FROM " + table + " WHERE request_id = ?", id);
            }
        }
        sql.execute("DELETE FROM attachments WHERE time < ?", cutoff);
        return requests.size()
                + sql.execute(
                        "DELETE FROM denials WHERE seq IN"
                                + " (SELECT seq FROM denials WHERE noise IN (0, 1) AND time < ? LIMIT ?)",
                        cutoff,
                        PRUNED_AT_ONCE);
    }

    /**
     * Starts a new file, with no position, from the events that the old one holds: the topic may have lost them. Until
     * {@link #completeIndexes}, appending is quick and searching slow.
     *
     * @return where the old file is kept, if not all of it could be read
     */
    public Optional<Path> renew() {
        database.replace();
        database.write(SearchIndexes::defer);
        return salvage();
    }

    private Optional<Path> salvage() {
        return new Salvage(events -> database.write(sql -> new Projection(sql, bodies).apply(events)))
                .from(database.retired());
    }

    /** Does nothing if they are complete. */
    public void completeIndexes() {
        database.write(SearchIndexes::restore);
    }

    @Override
    public void close() {
        database.close();
    }
}
