package dev.slotgate.sandbox.step;

/** One of a step's outputs. */
public enum StandardStream {
    STDOUT,
    STDERR
}
