package dev.slotgate.client;

import dev.slotgate.client.bus.Bus;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A client's two ways to the broker. A request that is nearly alone leaves at once. Among several it waits a moment for
 * company, since requests that leave together share every later trip, and the host's sync.
 */
final class Producers implements AutoCloseable {
    private static final int SEVERAL = 4;
    private static final int LINGER_MILLIS = 2;
    private static final Duration FLUSH = Duration.ofSeconds(2);

    private final Bus bus;
    private final Producer<String, byte[]> eager;
    private @Nullable Producer<String, byte[]> lingering;
    private boolean closed;

    Producers(Bus bus) {
        this.bus = bus;
        this.eager = bus.producer();
    }

    Producer<String, byte[]> eager() {
        return eager;
    }

    /** The one for a request that makes this many unanswered. */
    synchronized Producer<String, byte[]> among(int unanswered) {
        if (unanswered < SEVERAL || closed) {
            return eager;
        }
        if (lingering == null) {
            lingering = bus.withDefaults(Map.of(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS))
                    .producer();
        }
        return lingering;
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
