package dev.slotgate.audit.feed;

import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.audit.store.Position;
import dev.slotgate.audit.store.StoreException;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Text;
import dev.slotgate.service.BrokerRetry;
import dev.slotgate.service.Meters;
import dev.slotgate.service.records.Publisher;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes the store: it follows the topic, applies retention and rebuilds. After a fault of the
 * broker or the disk it starts again from the store's own position, so no event is skipped. That position is
 * stored with the rows, which is why this is a plain consumer and no channel.
 */
public final class Feed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
    private static final Duration CATCH_UP = Duration.ofSeconds(5);
    private static final Duration UPKEEP_INTERVAL = Duration.ofSeconds(2);
    private static final Duration STOP = Duration.ofSeconds(10);

    private final Bus bus;
    private final Codec codec;
    private final Publisher publisher;
    private final AuditStore store;
    private final Duration retention;
    private final AuditTopic topic;
    private final FeedProgress progress = new FeedProgress();
    private final Thread thread = new Thread(this::run, "audit-feed");
    private final Rebuilds rebuilds = new Rebuilds();

    private volatile boolean stopping;
    private volatile boolean following;
    private volatile double lag;

    public Feed(Bus bus, Codec codec, Publisher publisher, AuditStore store, Duration retention) {
        this.bus = bus;
        this.codec = codec;
        this.publisher = publisher;
        this.store = store;
        this.retention = retention;
        this.topic = new AuditTopic(bus);
    }

    public void start() {
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> LOG.error("The audit feed has died", cause));
        thread.start();
        Meters.lag("audit", () -> isFollowing() ? lag : Double.NaN);
    }

    public boolean isAlive() {
        return thread.isAlive();
    }

    /** False while the broker or the disk is at fault. */
    public boolean isFollowing() {
        return following && isAlive();
    }

    /** How far the store has read. */
    public Position position() {
        return progress.get();
    }

    /** Waits briefly until the store holds all that is on the topic now, and says whether it does. */
    public boolean catchUp() {
        try {
            return progress.await(topic.end(), CATCH_UP);
        } catch (KafkaException brokerIsAway) {
            return false;
        }
    }

    /**
     * Renews the store and reads the topic again. Completes when the store is whole, with the old file if that was damaged,
     * and fails on the first fault.
     */
    public CompletableFuture<Optional<Path>> rebuild() {
        if (!isAlive()) {
            return CompletableFuture.failedFuture(new IllegalStateException("the feed has died: restart audit-svc"));
        }
        return rebuilds.ask();
    }

    private void run() {
        try {
            while (!stopping) {
                followUntilFault();
            }
        } catch (InterruptException stopped) {
            // Only close() interrupts, and what was not committed is read again at the next start.
        } finally {
            rebuilds.fail(new IllegalStateException("audit-svc stopped"));
        }
    }

    private void followUntilFault() {
        try {
            beginRebuildIfDue();
            follow(topic.partitions());
        } catch (KafkaException | StoreException e) {
            following = false;
            if (!stopping) {
                LOG.warn("The audit feed is held up cause={}", Text.printable(e.toString()));
                rebuilds.fail(e);
                BrokerRetry.pause();
            }
        }
    }

    /** Returns when reading must start afresh. */
    private void follow(AuditTopic.Partitions partitions) {
        Position reported = rebuilds.readBefore();
        try (EventReader reader = new EventReader(bus, codec, publisher, partitions, reported)) {
            progress.set(store.position());
            reader.seek(progress.get());
            long upkeepDue = System.nanoTime();
            while (!stopping && !rebuilds.isDue()) {
                EventReader.Batch batch = reader.next();
                if (!batch.next().equals(progress.get())) {
                    store.append(batch.events(), batch.next());
                    progress.set(batch.next());
                }
                following = true;
                lag = reader.lag();
                rebuilds.finishAt(batch.next(), () -> !pruneSome());
                if (System.nanoTime() - upkeepDue >= 0) {
                    // A consumer does not notice that its topic was made again, and would go on at the old offsets.
                    if (!topic.partitions().equals(partitions)) {
                        return;
                    }
                    upkeepDue =
                            System.nanoTime() + (!rebuilds.isUnderWay() && pruneSome() ? 0 : UPKEEP_INTERVAL.toNanos());
                }
            }
        }
    }

    private void beginRebuildIfDue() {
        if (rebuilds.isDue()) {
            // Asked first, so that the store is never renewed while the topic is out of reach.
            Position end = topic.end();
            Position before = progress.get();
            progress.set(Position.NOWHERE);
            rebuilds.begin(store, before, end);
        }
    }

    private boolean pruneSome() {
        // Here, since pruning needs them, and so that they return after a rebuild that was cut short too.
        store.completeIndexes();
        return store.pruneSome(Instant.now().minus(retention));
    }

    @Override
    public void close() {
        stopping = true;
        topic.close();
        try {
            thread.join(STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
