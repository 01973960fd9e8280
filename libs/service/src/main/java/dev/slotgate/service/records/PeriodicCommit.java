package dev.slotgate.service.records;

import io.smallrye.common.annotation.Identifier;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.IncomingKafkaRecord;
import io.smallrye.reactive.messaging.kafka.KafkaConnectorIncomingConfiguration;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import io.smallrye.reactive.messaging.kafka.commit.KafkaCommitHandler;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the last acknowledged offsets once a second, which is right because every handler acknowledges in order. Of
 * SmallRye's own strategies, {@code latest} adds a write to the broker to every record, and {@code throttled} holds each
 * partition's first record back for a whole poll. A commit that fails only means that records come again.
 */
final class PeriodicCommit implements KafkaCommitHandler {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicCommit.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    @Singleton
    @Identifier("periodic")
    static final class Strategy implements Factory {
        @Override
        public KafkaCommitHandler create(
                KafkaConnectorIncomingConfiguration config,
                Vertx vertx,
                KafkaConsumer<?, ?> consumer,
                BiConsumer<Throwable, Boolean> reportFailure) {
            return new PeriodicCommit(vertx, consumer);
        }
    }

    private final Vertx vertx;
    private final KafkaConsumer<?, ?> consumer;
    private final long timer;
    private final Map<TopicPartition, OffsetAndMetadata> acknowledged = new HashMap<>();

    private PeriodicCommit(Vertx vertx, KafkaConsumer<?, ?> consumer) {
        this.vertx = vertx;
        this.consumer = consumer;
        this.timer = vertx.setPeriodic(INTERVAL.toMillis(), tick -> commit());
    }

    @Override
    public synchronized <K, V> Uni<Void> handle(IncomingKafkaRecord<K, V> record) {
        acknowledged.put(
                new TopicPartition(record.getTopic(), record.getPartition()),
                new OffsetAndMetadata(record.getOffset() + 1));
        return Uni.createFrom().voidItem();
    }

    /** Runs on the polling thread, and so uses the consumer directly. Closing the channel revokes too. */
    @Override
    public void partitionsRevoked(Collection<TopicPartition> partitions) {
        try {
            consumer.unwrap().commitSync(take(), INTERVAL);
        } catch (KafkaException e) {
            failed(e);
        }
    }

    @Override
    public void terminate(boolean graceful) {
        vertx.cancelTimer(timer);
        commit();
    }

    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = take();
        if (!offsets.isEmpty()) {
            consumer.commitAsync(offsets).subscribe().with(done -> {}, PeriodicCommit::failed);
        }
    }

    private synchronized Map<TopicPartition, OffsetAndMetadata> take() {
        Map<TopicPartition, OffsetAndMetadata> offsets = Map.copyOf(acknowledged);
        acknowledged.clear();
        return offsets;
    }

    private static void failed(Throwable cause) {
        LOG.debug("Offsets were not committed cause={}", cause.toString());
    }
}
