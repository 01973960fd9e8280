package dev.slotgate.audit.feed;

import dev.slotgate.audit.store.Position;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What the broker says of the audit topic right now. Each question is answered or fails within seconds. */
final class AuditTopic implements AutoCloseable {
    private static final String NAME = Topic.AUDIT.name();
    private static final int TIMEOUT_MILLIS = 3000;

    private final Admin admin;

    /** Changes when the topic is made again or gains partitions. */
    record Partitions(String topicId, List<TopicPartition> all) {}

    AuditTopic(Bus bus) {
        admin = bus.admin();
    }

    Partitions partitions() {
        TopicDescription topic = Bus.await(
                        admin.describeTopics(List.of(NAME), new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                                .allTopicNames())
                .values()
                .iterator()
                .next();
        return new Partitions(
                topic.topicId().toString(),
                topic.partitions().stream()
                        .map(info -> new TopicPartition(NAME, info.partition()))
                        .toList());
    }

    Position end() {
        Partitions partitions = partitions();
        Map<TopicPartition, OffsetSpec> latest =
                partitions.all().stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        return new Position(
                partitions.topicId(),
                Bus.await(admin.listOffsets(
                                        latest,
                                        new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(TIMEOUT_MILLIS))
                                .all())
                        .entrySet()
                        .stream()
                        .collect(Collectors.toMap(
                                end -> end.getKey().partition(),
                                end -> end.getValue().offset())));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
