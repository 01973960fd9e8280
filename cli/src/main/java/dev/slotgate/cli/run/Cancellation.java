package dev.slotgate.cli.run;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The request that cancels a launch. It must name the launch's owner. */
public final class Cancellation {
    private static final Duration SEARCH = Duration.ofSeconds(4);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    private Cancellation() {}

    /** For a launch whose owner, if it has one, is named by {@code user} or {@code slot}. */
    public static Request of(Request launch) {
        return Request.newBuilder()
                .setKind(Kind.CANCEL.word())
                .setId(Requests.newId())
                .setTarget(launch.getId())
                .setHost(launch.getHost())
                .setLabels(launch.getLabels())
                .setUser(launch.getUser())
                .setSlot(launch.getSlot())
                .setAccount(launch.getAccount())
                .build();
    }

    /** For any launch. Where only a path named the owner, the audit topic says who that was. */
    public static Request of(Request launch, Bus bus, Instant sent) {
        Request.Builder cancel = Request.newBuilder(of(launch));
        if (launch.getUser() == null && launch.getSlot() == null) {
            decided(launch.getId(), bus, sent.minus(CLOCK_SKEW))
                    .map(Subject::user)
                    .ifPresent(cancel::setUser);
        }
        return cancel.build();
    }

    private static Optional<Subject> decided(String id, Bus bus, Instant since) {
        Codec codec = new Codec(new SchemaTopic(bus));
        try (Consumer<String, byte[]> consumer = bus.consumer()) {
            List<TopicPartition> partitions = Bus.partitions(consumer, Topic.AUDIT);
            consumer.assign(partitions);
            var ends = consumer.endOffsets(partitions);
            consumer.offsetsForTimes(partitions.stream().collect(Collectors.toMap(p -> p, p -> since.toEpochMilli())))
                    .forEach((partition, first) -> consumer.seek(
                            partition, first == null ? ends.getOrDefault(partition, 0L) : first.offset()));
            long began = System.nanoTime();
            while (System.nanoTime() - began < SEARCH.toNanos()) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                    if (id.equals(record.key())) {
                        AuditEvent event = codec.decode(AuditEvent.class, record.value());
                        if (event.getDecided() != null) {
                            return Optional.of(Subject.of(event.getDecided().getDecision()));
                        }
                    }
                }
            }
            return Optional.empty();
        } catch (KafkaException | UndecodableException e) {
            // A sender may lack the right to read that topic. Its cancel still reaches a launch that has no owner.
            return Optional.empty();
        }
    }
}
