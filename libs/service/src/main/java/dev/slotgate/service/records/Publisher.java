package dev.slotgate.service.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.bus.Bus;
import io.smallrye.reactive.messaging.MutinyEmitter;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/**
 * Sends records in order, each to its own topic. Through a broker outage the channels keep trying, and whoever waits for a
 * record waits on: an outage is back-pressure, never a loss. Each caller bounds what it has on its way.
 *
 * <p>It is made at its first use, which must come after the channels have opened.
 */
@ApplicationScoped
public class Publisher {
    private final MutinyEmitter<byte[]> awaited;

    /** Apart, since a stuck topic of live output must not hold results up. */
    private final MutinyEmitter<byte[]> unawaited;

    Publisher(
            @Channel("events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) MutinyEmitter<byte[]> awaited,
            @Channel("live-events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) MutinyEmitter<byte[]> unawaited) {
        this.awaited = awaited;
        this.unawaited = unawaited;
    }

    /** Returns when the broker has them all, and throws if it refuses one. */
    public void deliver(List<Outgoing> records) {
        Bus.await(CompletableFuture.allOf(
                records.stream().map(record -> send(awaited, record)).toArray(CompletableFuture<?>[]::new)));
    }

    /** In order with other such records, but not with those that are delivered. */
    public CompletableFuture<Void> send(Outgoing outgoing) {
        return send(unawaited, outgoing);
    }

    private static CompletableFuture<Void> send(MutinyEmitter<byte[]> channel, Outgoing outgoing) {
        RecordHeaders headers = new RecordHeaders();
        outgoing.headers().forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
        Message<byte[]> message = Message.of(outgoing.value())
                .addMetadata(OutgoingKafkaRecordMetadata.<String>builder()
                        .withTopic(outgoing.topic())
                        .withKey(outgoing.key())
                        .withHeaders(headers)
                        .build());
        return channel.sendMessage(message).subscribeAsCompletionStage();
    }
}
