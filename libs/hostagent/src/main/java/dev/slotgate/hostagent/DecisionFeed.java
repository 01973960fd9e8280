package dev.slotgate.hostagent;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Meters;
import dev.slotgate.service.Patience;
import dev.slotgate.service.records.Inbound;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that reads a host's decisions. It hands over each poll's records together, so that they share one sync of
 * the ledger, and commits its position only behind them.
 */
final class DecisionFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DecisionFeed.class);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(2);
    private static final Duration STOP = Duration.ofSeconds(2);
    private static final int BATCH = 32;

    /** A service sees the other's decisions too. While they are all that it sees, it reads them in bulk. */
    private static final Duration REST = Duration.ofMillis(40);

    private final Consumer<String, byte[]> consumer;
    private final Intake intake;
    private final Thread thread;
    private final AtomicBoolean startingOver = new AtomicBoolean();
    private volatile double lag = Double.NaN;
    private volatile boolean closing;
    private volatile @Nullable String refusal;
    private volatile @Nullable String death;

    DecisionFeed(Bus bus, HostSettings settings, Intake intake) {
        this.intake = intake;
        consumer = bus.withDefaults(Map.of(
                        // A stable name lets a restarted service take its partition back at once, and fences off a
                        // twin.
                        ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
                        settings.service(),
                        // A record waits for as long as the disk does, which is back-pressure and no fault.
                        ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                        Integer.MAX_VALUE,
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        BATCH))
                .member("slotgate." + settings.service() + "." + settings.host());
        consumer.subscribe(List.of(Topic.decisions(settings.host()).name()));
        thread = new Thread(this::run, settings.service() + "-decisions");
        thread.setDaemon(true);
        Meters.lag(settings.service(), () -> lag);
    }

    void start() {
        thread.start();
    }

    /** Reads the topic again from its start. The ledger answers what it has seen. */
    void startOver() {
        startingOver.set(true);
    }

    /** Why it reads no more, if it does not. A restart takes up the same record. */
    Optional<String> death() {
        return Optional.ofNullable(death);
    }

    /** Why it reads nothing at present, if there is a reason. */
    Optional<String> fault() {
        return death().or(() -> Optional.ofNullable(refusal));
    }

    private void run() {
        try {
            follow();
        } catch (WakeupException closed) {
            // It comes only from a poll, so every record before the position has been dealt with.
            commit();
        } catch (RuntimeException | Error e) {
            if (!closing) {
                LOG.error("The decisions can no longer be read", e);
            }
            death = e.toString();
        } finally {
            consumer.close(CloseOptions.timeout(STOP));
        }
    }

    private void follow() {
        long committedAt = System.nanoTime();
        boolean moved = false;
        while (true) {
            if (!consumer.assignment().isEmpty() && startingOver.getAndSet(false)) {
                consumer.seekToBeginning(consumer.assignment());
            }
            List<Inbound> records = poll();
            moved |= !records.isEmpty();
            if (!records.isEmpty() && !intake.accept(records) && records.size() < BATCH) {
                LockSupport.parkNanos(REST.toNanos());
            }
            lag = consumer.assignment().isEmpty() ? Double.NaN : Bus.lag(consumer);
            if (moved && System.nanoTime() - committedAt > COMMIT_INTERVAL.toNanos()) {
                commit();
                committedAt = System.nanoTime();
                moved = false;
            }
        }
    }

    /** A refusal may pass, as while credentials or rights are being changed. */
    private List<Inbound> poll() {
        List<Inbound> records = new ArrayList<>();
        try {
            consumer.poll(POLL).forEach(record -> records.add(Inbound.of(record)));
            refusal = null;
        } catch (AuthenticationException | AuthorizationException e) {
            refusal = "the broker refuses to hand over the decisions: " + e;
            LOG.error("Broker refuses to hand over the decisions cause={}", e.toString());
            Patience.pause();
        }
        return records;
    }

    /** A commit that is lost only has records read again, and the ledger answers those. */
    private void commit() {
        consumer.commitAsync((offsets, failure) -> {
            if (failure != null) {
                LOG.warn("The position in the decisions was not stored cause={}", failure.toString());
            }
        });
    }

    @Override
    public void close() {
        closing = true;
        consumer.wakeup();
        try {
            thread.join(STOP.multipliedBy(2).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
