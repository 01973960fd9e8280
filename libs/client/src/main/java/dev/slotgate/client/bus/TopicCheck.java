package dev.slotgate.client.bus;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.schemas.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;

/** Compares the topics that exist with what Slotgate's promises rest on. Another tool may have made or changed them. */
public final class TopicCheck {
    private static final String CHECK = "topics";
    private static final String EXPANDED_SIZE = "max.decompressed.message.bytes";
    private static final long MOST_EXPANDED = 2 << 20;
    private static final int SAFE_REPLICAS = 3;

    private final List<Finding> findings = new ArrayList<>();

    private TopicCheck() {}

    /** A fault gives wrong results, or loses records at once. A warning is a choice that an operator may make. */
    public static List<Finding> of(Admin admin) {
        Map<String, Topic> wanted = new TreeMap<>();
        Bus.await(admin.listTopics().names())
                .forEach(name -> Topic.named(name).ifPresent(topic -> wanted.put(name, topic)));
        Map<String, TopicDescription> layouts =
                Bus.await(admin.describeTopics(wanted.keySet()).allTopicNames());
        Map<ConfigResource, Config> settings = Bus.await(admin.describeConfigs(
                        wanted.keySet().stream().map(TopicCheck::resource).toList())
                .all());
        int brokers = Bus.await(admin.describeCluster().nodes()).size();

        TopicCheck check = new TopicCheck();
        for (Topic topic : wanted.values()) {
            Config actual = Objects.requireNonNull(settings.get(resource(topic.name())));
            check.meaning(topic, actual);
            check.retention(topic, actual);
            check.replication(topic, actual, Objects.requireNonNull(layouts.get(topic.name())), brokers);
            check.expansion(topic, actual);
        }
        return check.findings;
    }

    public static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    private void meaning(Topic topic, Config actual) {
        requireSame(topic, actual, "cleanup.policy", "the broker deletes records that are still needed");
        requireSame(topic, actual, "message.timestamp.type", "a sender's clock decides when its records expire");
    }

    private void requireSame(Topic topic, Config actual, String name, String harm) {
        String wanted = topic.settings().get(name);
        if (wanted != null && !wanted.equals(value(actual, name))) {
            findings.add(Finding.fault(CHECK, message(topic, actual, name, harm), fix(topic, name, wanted)));
        }
    }

    private void retention(Topic topic, Config actual) {
        String time = topic.settings().get("retention.ms");
        if (time == null) {
            return;
        }
        long kept = number(actual, "retention.ms");
        if (kept != Long.parseLong(time)) {
            boolean shorter = kept >= 0 && kept < Long.parseLong(time);
            warn(
                    topic,
                    actual,
                    "retention.ms",
                    time,
                    "its records go " + (shorter ? "sooner" : "later") + " than the manual says");
        }
        if (kept >= 0 && number(actual, "segment.ms") > kept / 4) {
            warn(topic, actual, "segment.ms", Long.toString(kept / 24), "its records outlive their retention");
        }
        String size = topic.settings().get("retention.bytes");
        if (size == null && number(actual, "retention.bytes") >= 0) {
            warn(topic, actual, "retention.bytes", "-1", "a flood can push out records that nobody has read");
        } else if (size != null && number(actual, "retention.bytes") < 0) {
            warn(topic, actual, "retention.bytes", size, "a flood can fill the broker's disk");
        }
    }

    private void replication(Topic topic, Config actual, TopicDescription layout, int brokers) {
        int replicas = layout.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        if (replicas < Math.min(brokers, SAFE_REPLICAS)) {
            findings.add(
                    Finding.warning(
                            CHECK,
                            "%s is kept on %d of %d brokers, so it is lost with fewer disks than it need be"
                                    .formatted(topic.name(), replicas, brokers),
                            "add replicas with kafka-reassign-partitions.sh, and raise the brokers' default.replication.factor"));
        } else if (replicas >= SAFE_REPLICAS && number(actual, "min.insync.replicas") < 2) {
            warn(topic, actual, "min.insync.replicas", "2", "a record can be acknowledged with one copy");
        }
        if (replicas == 1 && topic.settings().containsKey("flush.messages") && number(actual, "flush.messages") != 1) {
            warn(topic, actual, "flush.messages", "1", "a power cut loses its newest records");
        }
        if (replicas > 1 && value(actual, "unclean.leader.election.enable").equals("true")) {
            warn(topic, actual, "unclean.leader.election.enable", "false", "acknowledged records can be dropped");
        }
    }

    private void expansion(Topic topic, Config actual) {
        long limit = number(actual, EXPANDED_SIZE);
        if (topic.name().equals(Topic.REQUESTS.name()) && (limit < 0 || limit > MOST_EXPANDED)) {
            findings.add(Finding.warning(
                    CHECK,
                    "the broker takes a compressed request of any size, and one can use up admission-svc's memory",
                    "use Kafka 4.2.2, 4.3.2 or later, and set " + EXPANDED_SIZE + "=1048588 on the brokers"));
        }
    }

    private void warn(Topic topic, Config actual, String name, String wanted, String harm) {
        findings.add(Finding.warning(CHECK, message(topic, actual, name, harm), fix(topic, name, wanted)));
    }

    private static String message(Topic topic, Config actual, String name, String harm) {
        return "%s has %s=%s, so %s".formatted(topic.name(), name, value(actual, name), harm);
    }

    private static String fix(Topic topic, String name, String value) {
        return "kafka-configs.sh --bootstrap-server BROKER --alter --topic %s --add-config %s=%s"
                .formatted(topic.name(), name, value);
    }

    /** -1 where the broker does not know the setting. */
    private static long number(Config actual, String name) {
        String value = value(actual, name);
        return value.isEmpty() ? -1 : Long.parseLong(value);
    }

    private static String value(Config actual, String name) {
        ConfigEntry entry = actual.get(name);
        return entry == null || entry.value() == null ? "" : entry.value();
    }
}
