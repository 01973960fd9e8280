package dev.slotgate.client;

/**
 * Receives a step's output: each stream in order, no byte twice, and all before the result. Calls come one at a time,
 * mostly on a thread of the client's, so a slow listener delays other launches' output.
 */
public interface OutputListener {
    enum Stream {
        STDOUT,
        STDERR
    }

    void output(Stream stream, byte[] bytes);

    /** Called at most once, last, if the step wrote bytes that this listener did not get. */
    default void dropped(long bytes) {}
}
