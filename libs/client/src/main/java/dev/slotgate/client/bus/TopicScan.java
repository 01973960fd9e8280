package dev.slotgate.client.bus;

import dev.slotgate.schemas.Topic;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads a topic from its start to where it ended when the scan began. */
public final class TopicScan {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private TopicScan() {}

    /** Throws if the broker goes silent, and never returns a part as if it were the whole. */
    public static void read(Bus bus, Topic topic, java.util.function.Consumer<ConsumerRecord<String, byte[]>> reader) {
        // A short wait, because closing a consumer first waits for its last fetch.
        try (Consumer<String, byte[]> consumer =
                bus.withDefaults(Map.of("fetch.max.wait.ms", 10)).consumer()) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(Bus.partitions(consumer, topic));
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            long lastHeard = System.nanoTime();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
                records.forEach(reader);
                if (!records.isEmpty()) {
                    lastHeard = System.nanoTime();
                } else if (System.nanoTime() - lastHeard > PATIENCE.toNanos()) {
                    throw new TimeoutException("the broker stopped answering while " + topic.name() + " was read");
                }
            }
        }
    }
}
