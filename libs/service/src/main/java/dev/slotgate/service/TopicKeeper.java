package dev.slotgate.service;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Topic;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a topic again if it is deleted under a running service. A producer would wait for it for ever, and a consumer would
 * go on in the new one at the old one's offset.
 */
@Singleton
public final class TopicKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(TopicKeeper.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    /** A topic as it was last seen. */
    private record Kept(Topic topic, Uuid id) {}

    private final Bus bus;
    private final Admin admin;
    private final Map<String, Kept> kept = new ConcurrentHashMap<>();
    private final KafkaClientService kafka;

    /** For each channel, its topic. */
    private final Map<String, String> channels = new ConcurrentHashMap<>();

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "slotgate-topics"));
    private volatile Optional<String> fault = Optional.empty();

    TopicKeeper(Bus bus, KafkaClientService kafka) {
        this.kafka = kafka;
        this.bus = bus;
        this.admin = bus.admin();
        var unused = timer.scheduleWithFixedDelay(this::look, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Creates those that are missing, and sees to it from now on. */
    public void keep(Collection<Topic> topics) {
        List<Topic> added =
                topics.stream().filter(topic -> !kept.containsKey(topic.name())).toList();
        if (!added.isEmpty()) {
            bus.createMissing(added);
            added.forEach(topic -> kept.putIfAbsent(topic.name(), new Kept(topic, Uuid.ZERO_UUID)));
            timer.execute(this::look);
        }
    }

    /** Has a channel read its topic from the start whenever that has been made again, by whomever. */
    public void rewindWhenReplaced(Topic topic, String channel) {
        channels.put(channel, topic.name());
    }

    private void rewind(String channel) {
        KafkaConsumer<Object, Object> consumer = kafka.getConsumer(channel);
        consumer.getAssignments().chain(consumer::seekToBeginning).await().atMost(Duration.ofSeconds(30));
    }

    private void look() {
        try {
            Map<String, Kept> before = Map.copyOf(kept);
            Map<String, KafkaFuture<TopicDescription>> answers =
                    admin.describeTopics(before.keySet()).topicNameValues();
            before.forEach((name, last) -> lookAt(last, Objects.requireNonNull(answers.get(name))));
            fault = Optional.empty();
        } catch (RetriableException | InterruptException brokerIsAwayOrServiceStops) {
            // BrokerWatch reports the first.
        } catch (RuntimeException e) {
            LOG.error("A topic cannot be kept cause={}", e.toString());
            fault = Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void lookAt(Kept last, KafkaFuture<TopicDescription> answer) {
        String name = last.topic().name();
        try {
            TopicDescription now = Bus.await(answer);
            if (!last.id().equals(Uuid.ZERO_UUID) && !last.id().equals(now.topicId())) {
                channels.keySet().stream()
                        .filter(channel -> name.equals(channels.get(channel)))
                        .forEach(this::rewind);
            }
            kept.put(name, new Kept(last.topic().withPartitions(now.partitions().size()), now.topicId()));
        } catch (UnknownTopicOrPartitionException e) {
            if (!last.id().equals(Uuid.ZERO_UUID)) {
                LOG.warn("A topic was deleted, and is made again topic={}", name);
            }
            bus.createMissing(List.of(last.topic()));
        }
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck health() {
        return () -> Health.of("topics", fault);
    }

    @PreDestroy
    void close() {
        timer.shutdownNow();
        admin.close(Duration.ZERO);
    }
}
