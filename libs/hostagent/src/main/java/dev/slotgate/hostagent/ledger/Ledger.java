package dev.slotgate.hostagent.ledger;

import static dev.slotgate.hostagent.ledger.Database.Survives.POWER_LOSS;
import static dev.slotgate.hostagent.ledger.Database.Survives.PROCESS_DEATH;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.records.Outgoing;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Knows which ids this host has used up, and with what result. A claim is on disk before anything runs, and a result is
 * stored in the same transaction that queues it for the broker, so nothing runs twice and no result is lost.
 *
 * <p>One thread consults and claims. {@link #sync} comes before a record is acknowledged, and before a
 * claimed request does anything but prepare a launch's folders. Any thread may finish: the outbox syncs before a result
 * leaves it.
 */
public final class Ledger implements AutoCloseable {
    /** Longer than results are promised for, and than the topics keep a request or a decision. */
    static final Duration RETENTION = Duration.ofDays(15);

    private static final Duration CLOCKS_AGREE = Duration.ofMinutes(1);

    /** What the ledger knows of a ticket's id. */
    public enum Standing {
        UNUSED,
        /** The ticket has been sent the stored result, or will be sent that of the request still running. */
        ANSWERED,
        /** A request with other fields has the id. */
        TAKEN
    }

    private record Entry(String fingerprint, Optional<StoredResult> result) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record StoredResult(byte[] encoded) {}

    private final Database database;
    private final Outbox outbox;
    private final Newcomers newcomers = new Newcomers(System::nanoTime);
    private final Clock clock;
    private final long openedNanos = System.nanoTime();
    private volatile Instant createdAt;

    /** When the broker stamped the request that was last claimed: a second opinion on the time. */
    private volatile Optional<Instant> brokerTime = Optional.empty();

    public Ledger(Path file, Clock clock) throws IOException {
        try {
            this.database = new Database(file);
        } catch (SQLException e) {
            throw new IOException("cannot open the ledger " + file + ": " + e.getMessage(), e);
        }
        this.outbox = new Outbox(database);
        this.clock = clock;
        this.createdAt = database.transaction(POWER_LOSS, () -> {
            for (Schema schema : List.of(Decision.getClassSchema(), Result.getClassSchema())) {
                database.update(
                        "INSERT OR IGNORE INTO schemas VALUES (?, ?)", Codec.fingerprint(schema), schema.toString());
            }
            database.update("INSERT INTO ledger SELECT ? WHERE NOT EXISTS (SELECT 1 FROM ledger)", clock.millis());
            return database.first("SELECT created_at FROM ledger", row -> Instant.ofEpochMilli(row.getLong(1)))
                    .orElseThrow();
        });
        database.sync();
    }

    public Outbox outbox() {
        return outbox;
    }

    /** The ledger cannot vouch that a request older than this has not run. */
    public Instant horizon() {
        Instant pruned = clock.instant().minus(RETENTION);
        return later(pruned, start());
    }

    /** The ledger began no later than it was opened, although a clock that was ahead may have recorded that it did. */
    private Instant start() {
        Instant opened = clock.instant().minusNanos(System.nanoTime() - openedNanos);
        return opened.plusSeconds(1).isBefore(createdAt) ? opened : createdAt;
    }

    /** For what is kept from now on. A clock that is behind must not shorten that. */
    private long now() {
        Instant own = clock.instant();
        return later(own, brokerTime.orElse(own)).toEpochMilli();
    }

    public Optional<String> fault() {
        return database.fault();
    }

    /** Returns once all claims, cancels and results so far would survive a power loss. */
    public void sync() {
        database.sync();
    }

    /** Looks the id up, and answers the ticket if it is a redelivery or a resend. */
    public Standing consult(Ticket ticket) {
        Standing standing = database.transaction(PROCESS_DEATH, () -> {
            Optional<byte[]> declined = database.first(
                    "SELECT result FROM declined WHERE submission = ?", row -> row.getBytes(1), ticket.submission());
            if (declined.isPresent()) {
                answer(ticket, declined.get());
                return Standing.ANSWERED;
            }
            Entry entry = database.first(
                            "SELECT fingerprint, result FROM requests WHERE id = ?",
                            row -> new Entry(
                                    row.getString(1),
                                    Optional.ofNullable(row.getBytes(2)).map(StoredResult::new)),
                            ticket.id())
                    .orElse(null);
            if (entry == null) {
                return Standing.UNUSED;
            }
            if (!entry.fingerprint().equals(ticket.fingerprint())) {
                return Standing.TAKEN;
            }
            if (entry.result().isPresent()) {
                answer(ticket, entry.result().get().encoded());
            } else {
                addWaiter(ticket);
            }
            return Standing.ANSWERED;
        });
        if (standing == Standing.ANSWERED) {
            outbox.sendNow();
        }
        return standing;
    }

    /** Notes that a request of the host's other service has the id, unless one of this service's had it first. */
    public void reserve(String id) {
        reserve(List.of(id));
    }

    /** The same for several, in one transaction. */
    public void reserve(List<String> ids) {
        database.change(PROCESS_DEATH, () -> {
            for (String id : ids) {
                database.update(
                        "INSERT OR IGNORE INTO requests (id, fingerprint, finished_at) VALUES (?, 'reserved', ?)",
                        id,
                        now());
            }
        });
    }

    /** Remembers that an owner has cancelled an id, unless that id is in use already. */
    public boolean cancelAhead(String id, @Nullable String owner) {
        return database.transaction(POWER_LOSS, () -> {
            boolean unused = database.first("SELECT 1 FROM requests WHERE id = ?", row -> true, id)
                    .isEmpty();
            if (unused) {
                database.update("INSERT OR REPLACE INTO cancelled VALUES (?, ifnull(?, ''), ?)", id, owner, now());
            }
            return unused;
        });
    }

    public boolean isCancelledAhead(String id, @Nullable String owner) {
        return database.transaction(
                PROCESS_DEATH,
                () -> database.first(
                                "SELECT 1 FROM cancelled WHERE id = ? AND owner = ifnull(?, '')",
                                row -> true,
                                id,
                                owner)
                        .isPresent());
    }

    /** Uses the id up. From the next {@link #sync} on, a crash ends in {@code INTERRUPTED}, never in a second run. */
    public void claim(Decision decision) {
        Ticket ticket = Ticket.of(decision);
        byte[] redacted = Codec.encode(Requests.redacted(decision));
        brokerTime = Optional.of(decision.getRequestedAt());
        Instant start = start();
        // Only if the broker agrees, for it could as well be now that this host's clock is wrong.
        boolean corrects = start.isBefore(createdAt)
                && decision.getRequestedAt().isBefore(clock.instant().plus(CLOCKS_AGREE));
        database.change(POWER_LOSS, () -> {
            if (corrects) {
                database.update("UPDATE ledger SET created_at = ?", start.toEpochMilli());
                database.onCommit(() -> createdAt = start);
            }
            database.update(
                    "INSERT INTO requests (id, fingerprint, decision) VALUES (?, ?, ?)",
                    ticket.id(),
                    ticket.fingerprint(),
                    redacted);
            addWaiter(ticket);
        });
        newcomers.add(ticket.id());
    }

    /**
     * Stores a request's result, claimed or not, and queues {@code before} and then the result for all who wait. A
     * retryable refusal frees the id instead.
     */
    public void finish(Ticket ticket, Result result, List<Outgoing> before) {
        byte[] encoded = Codec.encode(result);
        database.change(POWER_LOSS, () -> {
            outbox.append(before);
            addWaiter(ticket);
            List<Ticket> waiters = database.all(
                    "SELECT submission, attempt FROM waiters WHERE id = ?",
                    row -> new Ticket(ticket.id(), ticket.fingerprint(), row.getString(1), row.getString(2)),
                    ticket.id());
            for (Ticket waiter : waiters) {
                answer(waiter, encoded);
                if (result.getRetryable()) {
                    rememberDeclined(waiter, encoded);
                }
            }
            database.update("DELETE FROM waiters WHERE id = ?", ticket.id());
            if (result.getRetryable()) {
                database.update("DELETE FROM requests WHERE id = ?", ticket.id());
            } else {
                database.update("""
                        INSERT INTO requests (id, fingerprint, result, finished_at) VALUES (?1, ?2, ?3, ?4)
                        ON CONFLICT (id) DO UPDATE SET fingerprint = ?2, decision = NULL, result = ?3, finished_at = ?4""", ticket.id(), ticket.fingerprint(), encoded, now());
            }
        });
        if (newcomers.remove(ticket.id())) {
            outbox.sendSoon();
        } else {
            outbox.sendNow();
        }
    }

    /** Refuses this one submission for good, and leaves its id as it was. */
    public void decline(Ticket ticket, Result result, List<Outgoing> before) {
        byte[] encoded = Codec.encode(result);
        database.change(POWER_LOSS, () -> {
            outbox.append(before);
            answer(ticket, encoded);
            rememberDeclined(ticket, encoded);
        });
        outbox.sendNow();
    }

    /** The decisions that are claimed and not finished, redacted. At start-up: those that the last process left. */
    public List<Decision> unfinished() {
        Codec codec = new Codec(this::storedSchema);
        List<byte[]> claims = database.transaction(
                PROCESS_DEATH,
                () -> database.all("SELECT decision FROM requests WHERE finished_at IS NULL", row -> row.getBytes(1)));
        return claims.stream().map(claim -> decode(codec, claim)).toList();
    }

    /** Forgets what is past the horizon by the broker's clock too, since a clock that jumps ahead may jump back. */
    public void prune() {
        long cutoff = earlier(clock.instant(), brokerTime.orElse(Instant.EPOCH))
                .minus(RETENTION)
                .toEpochMilli();
        database.change(PROCESS_DEATH, () -> {
            database.update("DELETE FROM requests WHERE finished_at < ?", cutoff);
            database.update("DELETE FROM declined WHERE declined_at < ?", cutoff);
            database.update("DELETE FROM cancelled WHERE cancelled_at < ?", cutoff);
        });
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private Optional<Schema> storedSchema(long fingerprint) {
        return database.transaction(
                PROCESS_DEATH,
                () -> database.first(
                        "SELECT json FROM schemas WHERE fingerprint = ?",
                        row -> new Schema.Parser().parse(row.getString(1)),
                        fingerprint));
    }

    private static Decision decode(Codec codec, byte @Nullable [] claim) {
        try {
            return codec.decode(Decision.class, claim);
        } catch (UndecodableException e) {
            throw new IllegalStateException("the ledger holds a claim that cannot be read: " + e.getMessage(), e);
        }
    }

    private void addWaiter(Ticket ticket) throws SQLException {
        database.update(
                "INSERT OR IGNORE INTO waiters VALUES (?, ?, ?)", ticket.id(), ticket.submission(), ticket.attempt());
    }

    private void rememberDeclined(Ticket ticket, byte[] result) throws SQLException {
        database.update("INSERT OR IGNORE INTO declined VALUES (?, ?, ?)", ticket.submission(), result, now());
    }

    private void answer(Ticket ticket, byte[] result) throws SQLException {
        outbox.append(List.of(
                new Outgoing(Topic.RESULTS.name(), ticket.id(), result, Map.of()).withAttempt(ticket.attempt())));
    }

    @Override
    public void close() {
        database.close();
    }
}
