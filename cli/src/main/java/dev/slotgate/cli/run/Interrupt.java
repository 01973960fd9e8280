package dev.slotgate.cli.run;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** While this is open, SIGINT, SIGTERM and SIGHUP run an action and then wait briefly for it to be closed. */
public final class Interrupt implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable Runnable action;
    private boolean signalled;

    public Interrupt() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::shutDown, "interrupt"));
    }

    /** Returns false if the signal has come already. Until this is called, a signal ends the process at once. */
    public synchronized boolean onSignal(Runnable reaction) {
        action = reaction;
        return !signalled;
    }

    private synchronized @Nullable Runnable signal() {
        signalled = true;
        return action;
    }

    private void shutDown() {
        Runnable reaction = signal();
        if (reaction == null || closed.getCount() == 0) {
            return;
        }
        // On a thread of its own, so that a broker that is down cannot outlast the grace.
        new Thread(reaction, "cancel").start();
        try {
            if (!closed.await(GRACE.toSeconds(), TimeUnit.SECONDS)) {
                System.err.println("slotgate: the cancellation was not confirmed, so the step may still be running");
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
