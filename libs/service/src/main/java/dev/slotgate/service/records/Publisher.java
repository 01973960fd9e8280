package dev.slotgate.service.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.schemas.Codec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends records in order. Through a broker outage it keeps trying, and once its buffer is full it blocks the sender:
 * an outage is back-pressure, never a loss.
 */
public final class Publisher implements AutoCloseable {
    /** Long enough that {@link #deliver} can queue all its records before the first one leaves. */
    private static final int LINGER_MILLIS = 2;

    private static final Duration FLUSH_ON_CLOSE = Duration.ofSeconds(3);

    private final Producer<String, byte[]> awaited;

    /** Apart, since a flush waits for every record, and a stuck topic of live output must not hold results up. */
    private final Producer<String, byte[]> unawaited;

    public Publisher(Bus bus) {
        Bus patient = bus.withDefaults(Map.of(
                ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE,
                ProducerConfig.MAX_BLOCK_MS_CONFIG, Integer.MAX_VALUE));
        awaited = patient.producer();
        unawaited = patient.producer();
    }

    /** Lets readers of other versions understand what this one writes. */
    public void publishSchemas() {
        SchemaTopic.publish(awaited, Codec.schemas());
    }

    /** Sends them at once and together. Returns when the broker has them all, and throws if it refuses one. */
    public void deliver(List<Outgoing> records) {
        if (records.isEmpty()) {
            return;
        }
        CompletableFuture<?>[] sent =
                records.stream().map(record -> send(awaited, record)).toArray(CompletableFuture<?>[]::new);
        awaited.flush();
        Bus.await(CompletableFuture.allOf(sent));
    }

    /** In order with other such records, but not with those that are delivered. */
    public CompletableFuture<Void> send(Outgoing outgoing) {
        return send(unawaited, outgoing);
    }

    private static CompletableFuture<Void> send(Producer<String, byte[]> producer, Outgoing outgoing) {
        ProducerRecord<String, byte[]> record =
                new ProducerRecord<>(outgoing.topic(), outgoing.key(), outgoing.value());
        outgoing.headers().forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        CompletableFuture<Void> sent = new CompletableFuture<>();
        var unused = producer.send(record, (position, failure) -> {
            if (failure == null) {
                sent.complete(null);
            } else {
                sent.completeExceptionally(failure);
            }
        });
        return sent;
    }

    @Override
    public void close() {
        awaited.close(FLUSH_ON_CLOSE);
        unawaited.close(FLUSH_ON_CLOSE);
    }
}
