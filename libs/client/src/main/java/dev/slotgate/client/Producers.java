package dev.slotgate.client;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Topic;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client's two ways to the broker. A request that is nearly alone leaves at once. In a crowd it waits a moment for
 * company, since requests that leave together share every later trip, and the host's sync. A crowd is remembered
 * briefly: its results come back together, so the first requests of the next one find few unanswered.
 */
final class Producers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Producers.class);
    private static final int SEVERAL = 4;
    private static final Duration RECENT = Duration.ofMillis(50);
    private static final int LINGER_MILLIS = 2;
    private static final Duration FLUSH = Duration.ofSeconds(2);

    private final Bus bus;
    private final Producer<String, byte[]> eager;
    private @Nullable Producer<String, byte[]> lingering;
    private long lastSent = System.nanoTime();
    private long lastCrowd = lastSent - RECENT.toNanos();
    private boolean tried;
    private boolean closed;

    Producers(Bus bus) {
        this.bus = bus;
        this.eager = bus.producer();
    }

    Producer<String, byte[]> eager() {
        return eager;
    }

    /** The one for a request that makes this many unanswered. It never waits. */
    synchronized Producer<String, byte[]> among(int unanswered) {
        long now = System.nanoTime();
        if (unanswered >= SEVERAL && now - lastSent < RECENT.toNanos()) {
            lastCrowd = now;
        }
        boolean crowded = now - lastCrowd < RECENT.toNanos();
        lastSent = now;
        if (crowded && !tried && !closed) {
            tried = true;
            Thread thread = new Thread(this::connect, "slotgate-connect");
            thread.setDaemon(true);
            thread.start();
        }
        return crowded && lingering != null ? lingering : eager;
    }

    /** A producer that has yet to hear from the broker would block its first senders. */
    private void connect() {
        Producer<String, byte[]> made = null;
        try {
            made = bus.withDefaults(Map.of(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS))
                    .producer();
            made.partitionsFor(Topic.REQUESTS.name());
            if (adopt(made)) {
                return;
            }
        } catch (KafkaException e) {
            LOG.warn("Requests will leave one by one cause={}", e.toString());
        }
        if (made != null) {
            made.close(Duration.ZERO);
        }
    }

    private synchronized boolean adopt(Producer<String, byte[]> made) {
        if (!closed) {
            lingering = made;
        }
        return !closed;
    }

    @Override
    public void close() {
        Producer<String, byte[]> second;
        synchronized (this) {
            closed = true;
            second = lingering;
        }
        eager.close(FLUSH);
        if (second != null) {
            second.close(FLUSH);
        }
    }
}
