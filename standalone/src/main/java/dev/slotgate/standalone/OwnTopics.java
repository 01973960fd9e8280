package dev.slotgate.standalone;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicCheck;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.BrokerRetry;
import dev.slotgate.standalone.warmup.Echo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;

/** The topics of an instance's own broker, which has one reader for each and shares its disk with the ledgers. */
final class OwnTopics {
    private static final long MOST_BYTES = 1L << 30;
    private static final int TRIES = 60;

    private OwnTopics() {}

    static void provide(Bus bus, Path folder, String host) {
        long share = Math.min(MOST_BYTES, folder.toFile().getTotalSpace() / 8);
        List<Topic> topics = Stream.concat(Topic.SHARED.stream(), Stream.of(Topic.decisions(host), Echo.TOPIC))
                .map(topic -> topic.settings().containsKey("retention.bytes") ? topic.holdingAtMost(share) : topic)
                // More partitions would only make every fetch and every batch dearer.
                .map(topic -> topic.withPartitions(1))
                .toList();
        for (int tried = 1; ; tried++) {
            try {
                addMissingSettings(bus, topics);
                bus.createMissing(topics);
                return;
            } catch (InvalidReplicationFactorException | RetriableException e) {
                // On a slow machine the broker misses heartbeats, and for a moment its controller counts it as gone.
                if (tried == TRIES) {
                    throw e;
                }
                BrokerRetry.pause();
            }
        }
    }

    /** What an operator has set stays. */
    private static void addMissingSettings(Bus bus, List<Topic> topics) {
        try (Admin admin = bus.admin()) {
            Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
            Set<String> existing = Bus.await(admin.listTopics().names());
            for (Topic topic : topics.stream()
                    .filter(each -> existing.contains(each.name()))
                    .toList()) {
                ConfigResource resource = TopicCheck.resource(topic.name());
                Config actual = Objects.requireNonNull(
                        Bus.await(admin.describeConfigs(List.of(resource)).all())
                                .get(resource));
                topic.settings().forEach((name, value) -> {
                    if (actual.get(name).source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
                        changes.computeIfAbsent(resource, unused -> new ArrayList<>())
                                .add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET));
                    }
                });
            }
            if (!changes.isEmpty()) {
                Bus.await(admin.incrementalAlterConfigs(changes).all());
            }
        }
    }
}
