package dev.slotgate.cli.instance;

import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateClient;
import dev.slotgate.events.Result;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.KafkaException;

/** A client of an instance. It waits through a restart, but not for an instance that stays away. */
public final class Connection implements AutoCloseable {
    private static final Duration RESTART_WAIT = Duration.ofSeconds(60);

    private final Instance instance;
    private final SlotgateClient client;
    private final Duration timeout;

    public Connection(Instance instance) {
        this(instance, RESTART_WAIT);
    }

    Connection(Instance instance, Duration timeout) {
        this.instance = instance;
        this.timeout = timeout;
        try {
            this.client = SlotgateClient.connect(instance.bus());
        } catch (KafkaException e) {
            throw new Fault(
                    "cannot reach the broker named in " + instance.home().clientProperties(), e);
        }
    }

    public SlotgateClient client() {
        return client;
    }

    /** Waits for a result, for as long as one can still come. */
    public Result await(String id, CompletableFuture<Result> result) {
        try {
            return await(result);
        } catch (ExecutionException e) {
            throw new Fault("no result for " + id + " (send it again with that id to learn whether it ran)", e);
        }
    }

    /** Waits for anything that depends on the instance. */
    public <T> T await(CompletableFuture<T> outcome) throws ExecutionException {
        long lastSeen = System.nanoTime();
        while (true) {
            try {
                return outcome.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException stillWaiting) {
                if (instance.isRunning()) {
                    lastSeen = System.nanoTime();
                } else if (System.nanoTime() - lastSeen > timeout.toNanos()) {
                    throw new ExecutionException(
                            new Fault("the instance in " + instance.home().folder() + " has stopped"));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Fault("stopped waiting", e);
            }
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
