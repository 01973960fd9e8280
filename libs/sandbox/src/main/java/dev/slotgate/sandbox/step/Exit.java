package dev.slotgate.sandbox.step;

/** How a step ended. */
public sealed interface Exit {
    record Exited(int code) implements Exit {}

    record Signalled(int signal) implements Exit {}

    /** The command started, and was killed with its helper before its end could be reported. */
    record Lost(String cause) implements Exit {}
}
