package dev.slotgate.launcher.sandbox;

/** One of a step's outputs. */
public enum Stream {
    STDOUT,
    STDERR
}
