package dev.slotgate.client;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands each published image's event to a listener, in order, at least once, on a thread of its own.
 *
 * <p>The broker keeps the position under a consumer group's name: a new group starts at the earliest event, and a known
 * one where it stopped. Subscriptions of one group share the events. The position passes an event only once the
 * listener has returned. If the listener throws, the subscription ends, and the group's next one gets that event again.
 */
public final class ArtifactSubscription implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArtifactSubscription.class);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration BROKER_WAIT = Duration.ofSeconds(5);

    /** A killed member holds up its successor for the session timeout, which Kafka would make 45 s. */
    private static final Map<String, Integer> DEFAULTS =
            Map.of(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000, ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);

    @FunctionalInterface
    public interface Listener {
        /** The same event may come again after a failure: its {@code requestId} tells. */
        void published(ArtifactEvent event) throws Exception;

        /** A record that is no event, and that is passed over. By default it is logged. */
        default void unreadable(int partition, long offset, UndecodableException why) {
            LOG.warn("Passed over an unreadable artifact event partition={} offset={}", partition, offset, why);
        }
    }

    private final Consumer<String, byte[]> consumer;
    private final Codec codec;
    private final Listener listener;
    private final Thread thread = new Thread(this::follow, Topic.ARTIFACTS.name());
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile boolean closing;

    private ArtifactSubscription(Consumer<String, byte[]> consumer, Codec codec, Listener listener) {
        this.consumer = consumer;
        this.codec = codec;
        this.listener = listener;
    }

    /** Throws a {@link KafkaException} if the cluster cannot be used. Later it waits through any outage. */
    public static ArtifactSubscription open(Bus bus, String group, Listener listener) {
        if (group.isBlank()) {
            throw new IllegalArgumentException("a subscription needs a group's name, under which it can resume");
        }
        Consumer<String, byte[]> consumer = bus.withDefaults(DEFAULTS).member(group);
        try {
            // Subscribing alone would wait in silence for a broker or a topic that is not there.
            Bus.partitions(consumer, Topic.ARTIFACTS);
            consumer.subscribe(List.of(Topic.ARTIFACTS.name()));
        } catch (RuntimeException e) {
            Bus.close(consumer, Duration.ZERO);
            throw e;
        }
        ArtifactSubscription subscription =
                new ArtifactSubscription(consumer, new Codec(new SchemaTopic(bus)), listener);
        subscription.thread.start();
        return subscription;
    }

    /** Waits until the subscription is closed. If a failure ends it, that is the cause of a {@link CompletionException}. */
    public void join() {
        ended.join();
    }

    /** Lets the listener finish the event in hand, stores the position, and leaves the group. */
    @Override
    public void close() {
        closing = true;
        if (!Thread.currentThread().equals(thread)) {
            ended.exceptionally(reportedByJoin -> null).join();
        }
    }

    private void follow() {
        try {
            deliverUntilClosed();
            ended.complete(null);
        } catch (Throwable e) {
            LOG.error("The artifact subscription ended", e);
            ended.completeExceptionally(e);
        }
    }

    private void deliverUntilClosed() throws Exception {
        try {
            boolean unstored = false;
            while (!closing) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                    deliver(record);
                    unstored = true;
                }
                unstored = unstored && !storePosition();
            }
        } finally {
            Bus.close(consumer, BROKER_WAIT);
        }
    }

    private void deliver(ConsumerRecord<String, byte[]> record) throws Exception {
        ArtifactEvent event;
        try {
            event = codec.decode(ArtifactEvent.class, record.value());
        } catch (UndecodableException e) {
            listener.unreadable(record.partition(), record.offset(), e);
            return;
        }
        listener.published(event);
    }

    /** A position that is not stored costs a repeat at worst. */
    private boolean storePosition() {
        try {
            consumer.commitSync(BROKER_WAIT);
            return true;
        } catch (CommitFailedException | RebalanceInProgressException | TimeoutException e) {
            LOG.warn("The position was not stored, so events may come again cause={}", e.toString());
            return false;
        }
    }
}
