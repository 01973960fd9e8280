package dev.slotgate.standalone.warmup;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.records.Publisher;
import io.smallrye.reactive.messaging.annotations.Blocking;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Sends records that mean nothing through the outgoing channel, the broker and an incoming channel. */
@Singleton
public final class Echo {
    public static final Topic TOPIC = new Topic(
            "slotgate.warm-up", 1, Map.of("retention.ms", "60000", "segment.ms", "60000", "flush.messages", "1"));
    public static final String CHANNEL = "warm-up";

    private static final int ROUNDS = 150;
    private static final Duration LONGEST = Duration.ofSeconds(2);

    private final Publisher publisher;
    private final KafkaClientService kafka;
    private final Semaphore heard = new Semaphore(0);

    Echo(Publisher publisher, KafkaClientService kafka) {
        this.kafka = kafka;
        this.publisher = publisher;
    }

    public void run(String host) throws InterruptedException {
        // A producer asks where a topic is when it first sends there.
        for (Topic topic : List.of(Topic.decisions(host), Topic.AUDIT, Topic.RESULTS)) {
            kafka.getProducer("events").partitionsFor(topic.name()).await().indefinitely();
        }
        long deadline = System.nanoTime() + LONGEST.toNanos();
        for (int i = 0; i < ROUNDS && deadline - System.nanoTime() > 0; i++) {
            publisher.deliver(List.of(new Outgoing(TOPIC.name(), CHANNEL, new byte[0], Map.of()).withAttempt(CHANNEL)));
            heard.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    @Incoming(CHANNEL)
    @Blocking
    CompletionStage<Void> hear(Message<List<byte[]>> batch) {
        heard.release(Inbound.allOf(batch).size());
        return batch.ack();
    }
}
