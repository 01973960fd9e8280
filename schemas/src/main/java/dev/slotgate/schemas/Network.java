package dev.slotgate.schemas;

/** The network that a step sees. */
public enum Network implements Keyword {
    /** A loopback of its own, and nothing else. */
    NONE,
    HOST
}
