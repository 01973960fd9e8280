package dev.slotgate.sandbox;

import dev.slotgate.sandbox.helper.RunningCommand;
import dev.slotgate.sandbox.step.Exit;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends one launch early, from any thread, whether its step has started yet or not. The first reason stands. */
public final class StopSwitch {
    public enum Reason {
        TIMEOUT,
        CANCEL,
        SCOPE_CLOSED,
        SHUTDOWN
    }

    private static final Duration POLL = Duration.ofMillis(100);

    private @Nullable Reason reason;
    private @Nullable RunningCommand step;

    public synchronized void trip(Reason why) {
        if (reason == null) {
            reason = why;
        }
        if (step != null) {
            step.terminate();
        }
    }

    /** Waits for the command, ends it at its timeout, and does the chore several times a second meanwhile. */
    Exit supervise(RunningCommand running, Optional<Duration> timeout, Runnable chore) throws InterruptedException {
        connect(running);
        Duration allowed = timeout.orElse(ChronoUnit.FOREVER.getDuration());
        long began = System.nanoTime();
        Duration left = allowed;
        while (reason().isEmpty()
                && running.await(left.compareTo(POLL) > 0 ? POLL : left).isEmpty()) {
            chore.run();
            left = allowed.minusNanos(System.nanoTime() - began);
            if (left.isNegative()) {
                trip(Reason.TIMEOUT);
            }
        }
        return running.await();
    }

    private synchronized void connect(RunningCommand started) {
        step = started;
        if (reason != null) {
            started.terminate();
        }
    }

    public synchronized Optional<Reason> reason() {
        return Optional.ofNullable(reason);
    }
}
