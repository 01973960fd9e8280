package dev.slotgate.standalone;

import dev.slotgate.cli.ExitCode;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a signalled JVM alive until this is closed. Quarkus stops the services on the same signal; the main thread
 * then has time to stop the broker.
 */
final class Shutdown implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(25);

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean orderly;

    Shutdown() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::await, "shutdown"));
    }

    /** Everything has stopped as it should, so the process exits with 0 although a signal ended it. */
    void orderly() {
        orderly = true;
    }

    private void await() {
        try {
            // Before the services run there is nothing to finish: the broker recovers from any stop.
            if (Services.haveBegun() && closed.await(GRACE.toSeconds(), TimeUnit.SECONDS) && orderly) {
                Runtime.getRuntime().halt(ExitCode.OK);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
