package dev.slotgate.hostagent.ledger;

import dev.slotgate.service.BrokerRetry;
import dev.slotgate.service.records.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that carries an outbox to the broker, in order and at least once. */
public final class OutboxRelay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxRelay.class);
    private static final Duration LAST_FLUSH = Duration.ofSeconds(5);

    private final Outbox outbox;
    private final Publisher publisher;
    private final Thread thread = new Thread(this::run, "slotgate-outbox");
    private volatile @Nullable String fault;
    private volatile boolean closing;

    public OutboxRelay(Outbox outbox, Publisher publisher) {
        this.outbox = outbox;
        this.publisher = publisher;
    }

    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Why the broker refuses the oldest record, if it does. */
    public Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    private void run() {
        try {
            while (true) {
                boolean last = closing;
                drain();
                if (last) {
                    return;
                }
                outbox.awaitNews();
            }
        } catch (InterruptedException | InterruptException e) {
            LOG.warn("Stopped before the outbox was empty; the rest is sent at the next start");
        }
    }

    /** Whatever is added meanwhile brings news of its own. */
    private void drain() {
        while (true) {
            List<Outbox.Queued> batch = outbox.peek();
            if (batch.isEmpty() || (deliver(batch) && batch.size() < Outbox.BATCH)) {
                return;
            }
        }
    }

    private boolean deliver(List<Outbox.Queued> batch) {
        try {
            publisher.deliver(batch.stream().map(Outbox.Queued::record).toList());
            outbox.remove(batch.get(batch.size() - 1));
            fault = null;
            return true;
        } catch (InterruptException e) {
            throw e;
        } catch (RuntimeException e) {
            fault = e.toString();
            LOG.error("Broker refuses the outbox, which is kept cause={}", fault);
            BrokerRetry.pause();
            return false;
        }
    }

    /** Sends what it can in a few seconds. The rest stays in the ledger. */
    @Override
    public void close() {
        closing = true;
        outbox.wake();
        try {
            thread.join(LAST_FLUSH.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
