package dev.slotgate.launcher.sandbox;

import java.util.List;

/** Hears from a step, in order and on one thread. While it blocks the step waits; if it throws the step ends. */
public interface StepListener {
    /** Nothing of the step runs until this has returned. It is called on the starting thread, once for each try. */
    default void aboutToStart() {}

    void output(Stream stream, byte[] bytes);

    /** The calls of a traced step that failed since the last batch, within about 100 ms. None is ever dropped. */
    default void failed(List<FailedCall> calls) {}
}
