package dev.slotgate.audit.feed;

import dev.slotgate.audit.store.Position;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.records.AuditEvents;
import dev.slotgate.service.records.DeadLetters;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Publisher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the audit topic in batches of bounded size. A record that is no event is read as a denial that says so. */
final class EventReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventReader.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** The broker gathers a trickle of events for a moment, so that they share a transaction. */
    private static final Map<String, Object> SETTINGS = Map.of(
            ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
            64 << 10,
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            100,
            ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
            4 << 20);

    private static final int MOST_EVENTS = 5000;
    private static final int MOST_BYTES = 8 << 20;

    private final Consumer<String, byte[]> consumer;
    private final Codec codec;
    private final Publisher publisher;
    private final AuditTopic.Partitions partitions;
    private final Position reported;
    private final Map<Integer, Integer> epochs = new HashMap<>();

    record Batch(List<AuditEvent> events, Position next) {}

    /** Bad records before {@code reported} went to the dead letters when they were first read, and do not go again. */
    EventReader(Bus bus, Codec codec, Publisher publisher, AuditTopic.Partitions partitions, Position reported) {
        this.consumer = bus.withDefaults(SETTINGS).consumer();
        this.codec = codec;
        this.publisher = publisher;
        this.partitions = partitions;
        this.reported = reported.topicId().equals(partitions.topicId()) ? reported : Position.NOWHERE;
    }

    /** Starts at the position, or at the beginning if that was a position in another topic of this name. */
    void seek(Position from) {
        consumer.assign(partitions.all());
        boolean same = from.topicId().equals(partitions.topicId());
        if (!same && !from.equals(Position.NOWHERE)) {
            LOG.warn("The audit topic was made again, and is read from its start topicId={}", partitions.topicId());
        }
        for (TopicPartition partition : partitions.all()) {
            if (same && from.offsets().containsKey(partition.partition())) {
                Optional<Integer> epoch = Optional.ofNullable(from.epochs().get(partition.partition()));
                epoch.ifPresent(known -> epochs.put(partition.partition(), known));
                consumer.seek(partition, new OffsetAndMetadata(from.offset(partition.partition()), epoch, ""));
            } else {
                consumer.seekToBeginning(List.of(partition));
            }
        }
    }

    Batch next() {
        List<AuditEvent> events = new ArrayList<>();
        long bytes = 0;
        ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
        while (!records.isEmpty()) {
            for (ConsumerRecord<String, byte[]> record : records) {
                events.add(decode(record));
                bytes += record.serializedValueSize();
                record.leaderEpoch().ifPresent(epoch -> epochs.put(record.partition(), epoch));
            }
            boolean full = events.size() >= MOST_EVENTS || bytes >= MOST_BYTES;
            records = full ? ConsumerRecords.empty() : consumer.poll(Duration.ZERO);
        }
        Map<Integer, Long> offsets = new HashMap<>();
        partitions.all().forEach(each -> offsets.put(each.partition(), consumer.position(each, TIMEOUT)));
        return new Batch(events, new Position(partitions.topicId(), offsets, epochs));
    }

    double lag() {
        return Bus.lag(consumer);
    }

    private AuditEvent decode(ConsumerRecord<String, byte[]> record) {
        try {
            return codec.decode(AuditEvent.class, record.value());
        } catch (UndecodableException e) {
            Inbound inbound = Inbound.of(record);
            String reason = String.valueOf(e.getMessage());
            if (record.offset() >= reported.offset(record.partition())) {
                report(inbound, reason);
            }
            return AuditEvents.denied(DeadLetters.denial(inbound, Stage.HOST, reason));
        }
    }

    private void report(Inbound record, String reason) {
        try {
            publisher.deliver(DeadLetters.of(record, Stage.HOST, reason));
        } catch (RetriableException | InterruptException e) {
            throw e;
        } catch (KafkaException e) {
            // The store gets the denial all the same, and the bytes stay on the audit topic.
            LOG.error("Dead letter was not accepted position={} cause={}", record.position(), e.toString());
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
