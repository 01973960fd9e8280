package dev.slotgate.schemas;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Kafka topic, with the partitions and settings that Slotgate creates it with. */
public record Topic(String name, int partitions, Map<String, String> settings) {
    /** The record header that a sender sets on a request, and finds again on its result. */
    public static final String ATTEMPT_HEADER = "attempt";

    /** The record header in which a request's sender says who it is, for the audit trail. */
    public static final String SENDER_HEADER = "sender";

    /** No event is larger, so each fits Kafka's default limits. */
    public static final int MAX_EVENT_BYTES = 900 * 1024;

    /** A host service that has been silent on {@link #HOSTS} for several of these is gone. */
    public static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(10);

    private static final String DECISIONS = "slotgate.decisions.";

    public static final Topic REQUESTS = expiring("slotgate.requests", 4, Duration.ofDays(7));
    public static final Topic RESULTS = expiring("slotgate.results", 4, Duration.ofDays(7));
    public static final Topic OUTPUT =
            expiring("slotgate.output", 4, Duration.ofDays(1)).holdingAtMost(1L << 30);
    public static final Topic ARTIFACTS = expiring("slotgate.artifacts", 1, Duration.ofDays(7));
    public static final Topic AUDIT =
            expiring("slotgate.audit", 4, Duration.ofDays(90)).synced();
    public static final Topic DEAD_LETTERS =
            expiring("slotgate.dead-letters", 1, Duration.ofDays(30)).holdingAtMost(1L << 30);
    public static final Topic UNROUTED =
            expiring("slotgate.unrouted", 1, Duration.ofDays(8)).synced();
    public static final Topic SCHEMAS = compacted("slotgate.schemas");
    public static final Topic HOSTS = compacted("slotgate.hosts");

    /** Every topic but the hosts' own. */
    public static final List<Topic> SHARED =
            List.of(REQUESTS, RESULTS, OUTPUT, ARTIFACTS, AUDIT, DEAD_LETTERS, UNROUTED, SCHEMAS, HOSTS);

    public static Topic decisions(String host) {
        return expiring(DECISIONS + host, 1, Duration.ofDays(7));
    }

    /** Empty if the name is none of Slotgate's. */
    public static Optional<Topic> named(String name) {
        return SHARED.stream()
                .filter(topic -> topic.name.equals(name))
                .findFirst()
                .or(() -> hostOf(name).map(Topic::decisions));
    }

    /** The host whose decisions a topic holds. */
    public static Optional<String> hostOf(String name) {
        return name.startsWith(DECISIONS) ? Optional.of(name.substring(DECISIONS.length())) : Optional.empty();
    }

    public Topic withPartitions(int count) {
        return new Topic(name, count, settings);
    }

    /** Has the broker drop a partition's oldest records past about this size. */
    public Topic holdingAtMost(long bytes) {
        return with("retention.bytes", bytes).with("segment.bytes", Math.max(1 << 20, bytes / 8));
    }

    /** For records that no resend brings back: the broker has each on disk before it says that it has it. */
    private Topic synced() {
        return with("flush.messages", 1);
    }

    private Topic with(String setting, long value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(setting, Long.toString(value));
        return new Topic(name, partitions, Map.copyOf(more));
    }

    /**
     * The broker stamps each record, so that a sender's clock cannot extend a request's life. It deletes only whole
     * segments, so a record outlives its retention by as long as a segment stays open.
     */
    private static Topic expiring(String name, int partitions, Duration retention) {
        return new Topic(
                name,
                partitions,
                Map.of(
                        "cleanup.policy",
                        "delete",
                        "retention.ms",
                        Long.toString(retention.toMillis()),
                        "segment.ms",
                        Long.toString(retention.dividedBy(24).toMillis()),
                        "message.timestamp.type",
                        "LogAppendTime"));
    }

    /** Kafka compacts only closed segments, and by default would leave readers a week of heartbeats to scan. */
    private static Topic compacted(String name) {
        String segmentMillis = Long.toString(Duration.ofHours(1).toMillis());
        return new Topic(name, 1, Map.of("cleanup.policy", "compact", "segment.ms", segmentMillis));
    }
}
