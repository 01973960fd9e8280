package dev.slotgate.client;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Topic;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** Follows a topic on a thread of its own. Every record that is written after {@link #open} returns is seen. */
final class TopicFollower implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(250);

    interface Reader {
        /** Gets each poll's records, and an empty batch a few times a second while the topic is quiet. */
        void read(ConsumerRecords<String, byte[]> records);

        /** Nothing more will be read. */
        void failed(RuntimeException cause);
    }

    private final Consumer<String, byte[]> consumer;

    private TopicFollower(Consumer<String, byte[]> consumer) {
        this.consumer = consumer;
    }

    static TopicFollower open(Bus bus, Topic topic, Reader reader) {
        TopicFollower follower = new TopicFollower(bus.consumer());
        try {
            List<TopicPartition> partitions = Bus.partitions(follower.consumer, topic);
            follower.consumer.assign(partitions);
            follower.consumer.endOffsets(partitions).forEach(follower.consumer::seek);
        } catch (RuntimeException e) {
            follower.release();
            throw e;
        }
        Thread thread = new Thread(() -> follower.follow(reader), topic.name());
        thread.setDaemon(true);
        thread.start();
        return follower;
    }

    private void follow(Reader reader) {
        try {
            while (true) {
                reader.read(consumer.poll(POLL));
            }
        } catch (WakeupException closed) {
            // The only way in which close() can reach this thread.
        } catch (RuntimeException e) {
            reader.failed(e);
        } finally {
            release();
        }
    }

    private void release() {
        Bus.close(consumer, Duration.ZERO);
    }

    @Override
    public void close() {
        consumer.wakeup();
    }
}
