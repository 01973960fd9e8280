package dev.slotgate.hostagent.ledger;

import static dev.slotgate.hostagent.ledger.LedgerDatabase.Survives.POWER_LOSS;
import static dev.slotgate.hostagent.ledger.LedgerDatabase.Survives.PROCESS_DEATH;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.records.Outgoing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Knows which ids this host has used up, and with what result. A claim is on disk before anything runs, and a result is
 * stored in the same transaction that queues it for the broker, so nothing runs twice and no result is lost.
 *
 * <p>One thread consults and claims. Any thread may finish.
 */
public final class Ledger implements AutoCloseable {
    /** Longer than results are promised for, and than the topics keep a request or a decision. */
    static final Duration RETENTION = Duration.ofDays(15);

    private static final Duration CLOCKS_AGREE = Duration.ofMinutes(1);

    /** What the ledger knows of a submission's id. */
    public enum IdStatus {
        UNUSED,
        /** The submission has been sent the stored result, or will be sent that of the request still running. */
        ANSWERED,
        /** A request with other fields has the id. */
        TAKEN
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(String fingerprint, byte @Nullable [] result) {}

    private final LedgerDatabase database;
    private final Outbox outbox;
    private final Clock clock;
    private final long openedNanos = System.nanoTime();
    private volatile Instant createdAt;

    /** When the broker stamped the request that was last claimed: a second opinion on the time. */
    private volatile Optional<Instant> brokerTime = Optional.empty();

    public Ledger(Path file, Clock clock) throws IOException {
        this.database = new LedgerDatabase(file);
        this.outbox = new Outbox(database);
        this.clock = clock;
        this.createdAt = database.transaction(POWER_LOSS, sql -> {
            for (Schema schema : List.of(Decision.getClassSchema(), Result.getClassSchema())) {
                sql.execute(
                        "INSERT OR IGNORE INTO schemas VALUES (?, ?)", Codec.fingerprint(schema), schema.toString());
            }
            sql.execute("INSERT INTO ledger SELECT ? WHERE NOT EXISTS (SELECT 1 FROM ledger)", clock.millis());
            return Instant.ofEpochMilli(sql.select("SELECT created_at FROM ledger")
                    .mapTo(long.class)
                    .one());
        });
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

    /** Looks the id up, and answers the submission if it is a redelivery or a resend. */
    public IdStatus consult(Submission submission) {
        return database.transaction(PROCESS_DEATH, sql -> {
            Optional<byte[]> declined = sql.select(
                            "SELECT result FROM declined WHERE submission = ?", submission.position())
                    .mapTo(byte[].class)
                    .findOne();
            if (declined.isPresent()) {
                answer(sql, submission, declined.get());
                return IdStatus.ANSWERED;
            }
            Entry entry = sql.select("SELECT fingerprint, result FROM requests WHERE id = ?", submission.id())
                    .map((row, context) -> new Entry(row.getString(1), row.getBytes(2)))
                    .findOne()
                    .orElse(null);
            if (entry == null) {
                return IdStatus.UNUSED;
            }
            if (!entry.fingerprint().equals(submission.fingerprint())) {
                return IdStatus.TAKEN;
            }
            if (entry.result() == null) {
                addWaiter(sql, submission);
            } else {
                answer(sql, submission, entry.result());
            }
            return IdStatus.ANSWERED;
        });
    }

    /** Notes that a request of the host's other service has the id, unless one of this service's had it first. */
    public void markUsedByOtherService(String id) {
        database.change(
                PROCESS_DEATH,
                sql -> sql.execute(
                        "INSERT OR IGNORE INTO requests (id, fingerprint, finished_at) VALUES (?, 'reserved', ?)",
                        id,
                        now()));
    }

    /** Remembers that an owner has cancelled an id, unless that id is in use already. */
    public boolean cancelAhead(String id, @Nullable String owner) {
        return database.transaction(
                POWER_LOSS,
                sql -> sql.execute(
                                "INSERT OR REPLACE INTO cancelled SELECT ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM requests WHERE id = ?)",
                                id,
                                requireNonNullElse(owner, ""),
                                now(),
                                id)
                        > 0);
    }

    public boolean isFinished(String id) {
        return database.transaction(
                PROCESS_DEATH,
                sql -> sql.select("SELECT count(*) FROM requests WHERE id = ? AND finished_at IS NOT NULL", id)
                        .mapTo(boolean.class)
                        .one());
    }

    public boolean isCancelledAhead(String id, @Nullable String owner) {
        return database.transaction(
                PROCESS_DEATH,
                sql -> sql.select(
                                "SELECT count(*) FROM cancelled WHERE id = ? AND owner = ?",
                                id,
                                requireNonNullElse(owner, ""))
                        .mapTo(boolean.class)
                        .one());
    }

    /** Uses the ids up, with one sync. Once this returns, a crash ends in {@code INTERRUPTED}, never in a second run. */
    public void claim(List<Decision> decisions) {
        Instant sent = decisions.get(decisions.size() - 1).getRequestedAt();
        brokerTime = Optional.of(sent);
        Instant start = start();
        // Only if the broker agrees, for it could as well be now that this host's clock is wrong.
        boolean corrects =
                start.isBefore(createdAt) && sent.isBefore(clock.instant().plus(CLOCKS_AGREE));
        database.change(POWER_LOSS, sql -> {
            if (corrects) {
                sql.execute("UPDATE ledger SET created_at = ?", start.toEpochMilli());
            }
            for (Decision decision : decisions) {
                Submission submission = Submission.of(decision);
                sql.execute(
                        "INSERT INTO requests (id, fingerprint, decision) VALUES (?, ?, ?)",
                        submission.id(),
                        submission.fingerprint(),
                        Codec.encode(Requests.redacted(decision)));
                addWaiter(sql, submission);
            }
        });
        if (corrects) {
            createdAt = start;
        }
    }

    /**
     * Stores a request's result, claimed or not, and queues {@code before} and then the result for all who wait. A
     * retryable refusal frees the id instead.
     */
    public void finish(Submission submission, Result result, List<Outgoing> before) {
        byte[] encoded = Codec.encode(result);
        String id = submission.id();
        database.change(POWER_LOSS, sql -> {
            outbox.append(sql, before);
            addWaiter(sql, submission);
            List<Submission> waiters = sql.select("DELETE FROM waiters WHERE id = ? RETURNING submission, attempt", id)
                    .map((row, context) ->
                            new Submission(id, submission.fingerprint(), row.getString(1), row.getString(2)))
                    .list();
            for (Submission waiter : waiters) {
                answer(sql, waiter, encoded);
                if (result.getRetryable()) {
                    rememberDeclined(sql, waiter, encoded);
                }
            }
            if (result.getRetryable()) {
                sql.execute("DELETE FROM requests WHERE id = ?", id);
            } else {
                sql.execute(
                        "INSERT OR REPLACE INTO requests (id, fingerprint, result, finished_at) VALUES (?, ?, ?, ?)",
                        id,
                        submission.fingerprint(),
                        encoded,
                        now());
            }
        });
    }

    /** Refuses this one submission for good, and leaves its id as it was. */
    public void decline(Submission submission, Result result, List<Outgoing> before) {
        byte[] encoded = Codec.encode(result);
        database.change(POWER_LOSS, sql -> {
            outbox.append(sql, before);
            answer(sql, submission, encoded);
            rememberDeclined(sql, submission, encoded);
        });
    }

    /** The decisions that are claimed and not finished, redacted. At start-up: those that the last process left. */
    public List<Decision> unfinished() {
        Codec codec = new Codec(this::storedSchema);
        List<byte[]> claims = database.transaction(
                PROCESS_DEATH,
                sql -> sql.select("SELECT decision FROM requests WHERE finished_at IS NULL")
                        .mapTo(byte[].class)
                        .list());
        return claims.stream().map(claim -> decode(codec, claim)).toList();
    }

    /** Forgets what is past the horizon by the broker's clock too, since a clock that jumps ahead may jump back. */
    public void prune() {
        long cutoff = earlier(clock.instant(), brokerTime.orElse(Instant.EPOCH))
                .minus(RETENTION)
                .toEpochMilli();
        database.change(PROCESS_DEATH, sql -> {
            sql.execute("DELETE FROM requests WHERE finished_at < ?", cutoff);
            sql.execute("DELETE FROM declined WHERE declined_at < ?", cutoff);
            sql.execute("DELETE FROM cancelled WHERE cancelled_at < ?", cutoff);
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
                sql -> sql.select("SELECT json FROM schemas WHERE fingerprint = ?", fingerprint)
                        .mapTo(String.class)
                        .findOne()
                        .map(json -> new Schema.Parser().parse(json)));
    }

    private static Decision decode(Codec codec, byte @Nullable [] claim) {
        try {
            return codec.decode(Decision.class, claim);
        } catch (UndecodableException e) {
            throw new IllegalStateException("the ledger holds a claim that cannot be read: " + e.getMessage(), e);
        }
    }

    private static void addWaiter(Handle sql, Submission submission) {
        sql.execute(
                "INSERT OR IGNORE INTO waiters VALUES (?, ?, ?)",
                submission.id(),
                submission.position(),
                submission.attempt());
    }

    private void rememberDeclined(Handle sql, Submission submission, byte[] result) {
        sql.execute("INSERT OR IGNORE INTO declined VALUES (?, ?, ?)", submission.position(), result, now());
    }

    private void answer(Handle sql, Submission submission, byte[] result) {
        outbox.append(
                sql,
                List.of(new Outgoing(Topic.RESULTS.name(), submission.id(), result, Map.of())
                        .withAttempt(submission.attempt())));
    }

    @Override
    public void close() {
        database.close();
    }
}
