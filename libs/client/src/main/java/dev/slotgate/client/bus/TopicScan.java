package dev.slotgate.client.bus;

import dev.slotgate.schemas.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads a topic from its start, each time as far as it reaches then. For one thread at a time. */
public final class TopicScan implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Topic topic;
    private final Consumer<String, byte[]> consumer;

    TopicScan(Bus bus, Topic topic) {
        this.topic = topic;
        // A short wait, because closing a consumer first waits for its last fetch.
        this.consumer = bus.withDefaults(Map.of("fetch.max.wait.ms", 10)).consumer();
    }

    /** Throws if the broker goes silent, and never returns a part as if it were the whole. */
    public static void read(Bus bus, Topic topic, java.util.function.Consumer<ConsumerRecord<String, byte[]>> reader) {
        try (TopicScan scan = new TopicScan(bus, topic)) {
            scan.catchUp(reader);
        }
    }

    /** Reads on from where the last call stopped. If nothing is new, that costs one round trip. */
    void catchUp(java.util.function.Consumer<ConsumerRecord<String, byte[]>> reader) {
        if (consumer.assignment().isEmpty()) {
            List<TopicPartition> partitions = Bus.partitions(consumer, topic);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        long lastHeard = System.nanoTime();
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
            records.forEach(reader);
            if (!records.isEmpty()) {
                lastHeard = System.nanoTime();
            } else if (System.nanoTime() - lastHeard > TIMEOUT.toNanos()) {
                throw new TimeoutException("the broker stopped answering while " + topic.name() + " was read");
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
