package dev.slotgate.sandbox.step;

import dev.slotgate.sandbox.calls.FailedCall;
import java.util.List;
import java.util.Optional;

/** Hears from a step, in order and on one thread. While it blocks the step waits; if it throws the step ends. */
public interface StepListener {
    void output(StandardStream stream, byte[] bytes);

    /** The calls of a traced step that failed since the last batch, within about 100 ms. None is ever dropped. */
    default void failed(List<FailedCall> calls) {}

    /** Takes a DNS query as the step sent it. Empty leaves it unanswered. */
    default Optional<NameAnswer> lookUp(byte[] query) {
        return Optional.empty();
    }
}
