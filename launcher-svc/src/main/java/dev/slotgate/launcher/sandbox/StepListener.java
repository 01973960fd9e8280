package dev.slotgate.launcher.sandbox;

/** Hears from a step, in order and on one thread. While it blocks the step's output waits; if it throws the step ends. */
public interface StepListener {
    void output(Stream stream, byte[] bytes);
}
