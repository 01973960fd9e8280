package dev.slotgate.sandbox.step;

/** How a step ended. */
public sealed interface Exit {
    /** A shell passes on the signal that ended its child as this plus the signal's number. */
    int SIGNALLED = 128;

    default boolean isBySignal(int signal) {
        return equals(new Signalled(signal)) || equals(new Exited(SIGNALLED + signal));
    }

    record Exited(int code) implements Exit {}

    record Signalled(int signal) implements Exit {}

    /** The command started, and was killed with its helper before its end could be reported. */
    record Lost(String cause) implements Exit {}
}
