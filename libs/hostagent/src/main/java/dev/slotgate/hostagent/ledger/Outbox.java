package dev.slotgate.hostagent.ledger;

import static dev.slotgate.hostagent.ledger.LedgerDatabase.Survives.POWER_LOSS;
import static dev.slotgate.hostagent.ledger.LedgerDatabase.Survives.PROCESS_DEATH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.service.records.Outgoing;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The ledger's queue of records for the broker. A record leaves it only once the broker has it. */
public final class Outbox {
    /** Bounds the memory of one batch, as a record may be 900 KiB. */
    static final int BATCH = 32;

    private static final Duration LOOK = Duration.ofMillis(100);

    public record Queued(long seq, Outgoing record) {}

    private final LedgerDatabase database;
    private final Semaphore news = new Semaphore(0);
    private final AtomicLong size = new AtomicLong();

    Outbox(LedgerDatabase database) {
        this.database = database;
        size.set(database.transaction(
                PROCESS_DEATH,
                sql -> sql.select("SELECT count(*) FROM outbox")
                        .mapTo(long.class)
                        .one()));
    }

    /** Queues records that nothing else would bring back. */
    public void addDurably(List<Outgoing> records) {
        database.change(POWER_LOSS, sql -> append(sql, records));
    }

    /**
     * Queues records about a running request, which nobody waits for. They leave with the next that somebody does, or at
     * the relay's next look. They survive a crash now, and a power loss once the request has finished.
     */
    public void add(List<Outgoing> records) {
        database.change(PROCESS_DEATH, sql -> insert(sql, records));
    }

    /** Joins the caller's transaction. The relay wakes at once, and its own transaction waits for that one. */
    void append(Handle sql, List<Outgoing> records) {
        insert(sql, records);
        wake();
    }

    private void insert(Handle sql, List<Outgoing> records) {
        for (Outgoing record : records) {
            sql.execute(
                    "INSERT INTO outbox (topic, key, value, headers) VALUES (?, ?, ?, ?)",
                    record.topic(),
                    record.key(),
                    record.value(),
                    format(record.headers()));
        }
        size.addAndGet(records.size());
    }

    /** The oldest records. They stay queued until {@link #remove}. */
    public List<Queued> peek() {
        return database.transaction(PROCESS_DEATH, sql -> {
            List<Queued> oldest = sql.select(
                            "SELECT seq, topic, key, value, headers FROM outbox ORDER BY seq LIMIT " + BATCH)
                    .map((row, context) -> new Queued(
                            row.getLong(1),
                            new Outgoing(row.getString(2), row.getString(3), row.getBytes(4), parse(row.getString(5)))))
                    .list();
            if (oldest.size() < BATCH) {
                // A transaction that was tried twice has been counted twice.
                size.set(oldest.size());
            }
            return oldest;
        });
    }

    /** About how many records wait. It never blocks. */
    public long size() {
        return size.get();
    }

    /** Waits until records may have been added since the last call. */
    public void awaitNews() throws InterruptedException {
        var unused = news.tryAcquire(LOOK.toMillis(), TimeUnit.MILLISECONDS);
        news.drainPermits();
    }

    void wake() {
        news.release();
    }

    /** Removes this record and all before it. If that is lost, they are sent again, which every reader tolerates. */
    public void remove(Queued last) {
        size.addAndGet(-database.transaction(
                PROCESS_DEATH, sql -> sql.execute("DELETE FROM outbox WHERE seq <= ?", last.seq())));
    }

    private static String format(Map<String, String> headers) {
        return headers.entrySet().stream()
                .map(header -> header.getKey() + "=" + URLEncoder.encode(header.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private static Map<String, String> parse(String headers) {
        return Arrays.stream(headers.split("&", -1))
                .filter(header -> !header.isEmpty())
                .map(header -> header.split("=", 2))
                .collect(Collectors.toMap(header -> header[0], header -> URLDecoder.decode(header[1], UTF_8)));
    }
}
