package dev.slotgate.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.BrokerRetry;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The submissions that admission has refused by itself, for want of a host. No ledger knows of them, so without this one
 * that was read again under a corrected policy would run, although its sender had been told that it never would.
 *
 * <p>A record is only ever read again after its partition has been assigned, so that is when the topic is read.
 */
@Singleton
@Identifier("unrouted")
final class Unrouted implements KafkaConsumerRebalanceListener {
    private final Bus bus;
    private volatile CompletableFuture<Map<String, Code>> codes = CompletableFuture.completedFuture(Map.of());

    Unrouted(Bus bus) {
        this.bus = bus;
    }

    /** Must be on the broker before the refusal is. */
    static Outgoing note(Inbound record, String code) {
        return new Outgoing(Topic.UNROUTED.name(), record.position(), code.getBytes(UTF_8), Map.of());
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        codes = CompletableFuture.supplyAsync(
                () -> BrokerRetry.untilAnswered(this::read), task -> new Thread(task, "slotgate-unrouted").start());
    }

    /** The code with which this very record was refused, if it was. */
    Optional<Code> refusalOf(Inbound record) {
        return Optional.ofNullable(Bus.await(codes).get(record.position()));
    }

    private Map<String, Code> read() {
        Map<String, Code> found = new HashMap<>();
        TopicScan.read(bus, Topic.UNROUTED, note -> found.putIfAbsent(note.key(), code(note.value())));
        return found;
    }

    /** A later release may have written a code that this one lacks. */
    private static Code code(byte @Nullable [] name) {
        return Arrays.stream(Code.values())
                .filter(code -> Arrays.equals(code.name().getBytes(UTF_8), name))
                .findFirst()
                .orElse(Code.UNKNOWN_HOST);
    }
}
