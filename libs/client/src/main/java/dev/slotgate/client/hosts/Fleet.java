package dev.slotgate.client.hosts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The host services that {@code slotgate.hosts} knows. A record without a value retires its key.
 *
 * @param services by host, then service
 * @param unreadable for each key whose newest record is no heartbeat, the key and the reason
 */
public record Fleet(List<HostService> services, List<String> unreadable) {
    private static final Duration SILENCE = Topic.HEARTBEAT_INTERVAL.multipliedBy(3);

    public static Fleet read(Bus bus) {
        Map<String, ConsumerRecord<String, byte[]>> newest = new TreeMap<>();
        TopicScan.read(bus, Topic.HOSTS, record -> newest.put(String.valueOf(record.key()), record));
        newest.values().removeIf(record -> record.value() == null);

        Codec codec = new Codec(new SchemaTopic(bus));
        List<Heartbeat> beats = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        newest.forEach((key, record) -> {
            try {
                beats.add(codec.decode(Heartbeat.class, record.value()));
            } catch (UndecodableException e) {
                unreadable.add(key + ": " + e.getMessage());
            }
        });
        return new Fleet(assess(beats, Instant.now()), List.copyOf(unreadable));
    }

    static List<HostService> assess(Collection<Heartbeat> beats, Instant now) {
        Map<String, Long> followers = beats.stream()
                .filter(beat -> !isSilent(beat, now))
                .map(Heartbeat::getPolicyHash)
                .filter(Objects::nonNull)
                .collect(groupingBy(hash -> hash, counting()));
        return beats.stream()
                .sorted(Comparator.comparing(Heartbeat::getHost).thenComparing(Heartbeat::getService))
                .map(beat -> new HostService(
                        beat,
                        beat.getTime().isAfter(now) ? Duration.ZERO : Duration.between(beat.getTime(), now),
                        isSilent(beat, now),
                        !isSilent(beat, now)
                                && beat.getPolicyHash() != null
                                && isRivalled(beat.getPolicyHash(), followers)))
                .toList();
    }

    private static boolean isSilent(Heartbeat beat, Instant now) {
        return beat.getTime().isBefore(now.minus(SILENCE));
    }

    private static boolean isRivalled(String hash, Map<String, Long> followers) {
        long own = followers.getOrDefault(hash, 0L);
        return followers.entrySet().stream().anyMatch(other -> !other.getKey().equals(hash) && other.getValue() >= own);
    }
}
