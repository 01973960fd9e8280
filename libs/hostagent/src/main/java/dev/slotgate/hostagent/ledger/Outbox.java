package dev.slotgate.hostagent.ledger;

import static dev.slotgate.hostagent.ledger.Database.Survives.POWER_LOSS;
import static dev.slotgate.hostagent.ledger.Database.Survives.PROCESS_DEATH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostagent.scheduling.Doorbell;
import dev.slotgate.service.records.Outgoing;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The ledger's queue of records for the broker. A record leaves it only once the broker has it. */
public final class Outbox {
    /** Bounds the memory of one batch, as a record may be 900 KiB. */
    static final int BATCH = 32;

    public record Queued(long seq, Outgoing record) {}

    private final Database database;
    private final Doorbell news = new Doorbell();
    private final AtomicLong size = new AtomicLong();

    Outbox(Database database) {
        this.database = database;
        size.set(database.transaction(
                PROCESS_DEATH,
                () -> database.first("SELECT count(*) FROM outbox", row -> row.getLong(1))
                        .orElseThrow()));
    }

    /** Queues records that nothing else would bring back. They survive a power loss from the next sync on. */
    public void addDurably(List<Outgoing> records) {
        database.change(POWER_LOSS, () -> append(records));
        sendNow();
    }

    /** Queues records about a running request. They survive a crash now, and a power loss once it has finished. */
    public void add(List<Outgoing> records) {
        database.change(PROCESS_DEATH, () -> append(records));
        sendSoon();
    }

    /** Joins the caller's transaction, after which the caller says when to send. */
    void append(List<Outgoing> records) throws SQLException {
        for (Outgoing record : records) {
            database.update(
                    "INSERT INTO outbox (topic, key, value, headers) VALUES (?, ?, ?, ?)",
                    record.topic(),
                    record.key(),
                    record.value(),
                    format(record.headers()));
        }
        database.onCommit(() -> size.addAndGet(records.size()));
    }

    /** The oldest records, once what they tell is on disk. They stay queued until {@link #remove}. */
    public List<Queued> peek() {
        List<Queued> oldest = database.transaction(
                PROCESS_DEATH,
                () -> database.all(
                        "SELECT seq, topic, key, value, headers FROM outbox ORDER BY seq LIMIT " + BATCH,
                        row -> new Queued(
                                row.getLong(1),
                                new Outgoing(
                                        row.getString(2),
                                        row.getString(3),
                                        row.getBytes(4),
                                        parse(row.getString(5))))));
        database.sync();
        return oldest;
    }

    /** How many records wait. It never blocks. */
    public long size() {
        return size.get();
    }

    /** Waits until records may be due. */
    void awaitNews() throws InterruptedException {
        news.await();
    }

    void sendNow() {
        news.ring();
    }

    void sendSoon() {
        news.mention();
    }

    /** Removes this record and all before it. If that is lost, they are sent again, which every reader tolerates. */
    public void remove(Queued last) {
        database.change(PROCESS_DEATH, () -> {
            int removed = database.update("DELETE FROM outbox WHERE seq <= ?", last.seq());
            database.onCommit(() -> size.addAndGet(-removed));
        });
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
