package dev.slotgate.sandbox;

import dev.slotgate.sandbox.helper.RunningStep;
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

    private @Nullable Reason reason;
    private @Nullable RunningStep step;

    public synchronized void trip(Reason why) {
        if (reason == null) {
            reason = why;
        }
        if (step != null) {
            step.terminate();
        }
    }

    synchronized void connect(RunningStep started) {
        step = started;
        if (reason != null) {
            started.terminate();
        }
    }

    public synchronized Optional<Reason> reason() {
        return Optional.ofNullable(reason);
    }
}
