package dev.slotgate.sandbox.step;

import dev.slotgate.schemas.Refusal;

/** How a command ended. */
public sealed interface Exit {
    /** A shell passes on the signal that ended its child as this plus the signal's number. */
    int SIGNALLED = 128;

    int SIGKILL = 9;

    /** Whether the command failed of itself. */
    default boolean isFailure() {
        return !equals(new Exited(0)) && !(this instanceof CutShort);
    }

    default boolean isBySignal(int signal) {
        return equals(new Signalled(signal)) || equals(new Exited(SIGNALLED + signal));
    }

    record Exited(int code) implements Exit {}

    record Signalled(int signal) implements Exit {}

    /** The command started, and was killed with its helper before its end could be reported. */
    record Lost(String cause) implements Exit {}

    /** It had joined a step, which has ended. */
    record CutShort() implements Exit {}

    /** It was to join a step, and nothing of it ran. */
    record NotStarted(Refusal refusal) implements Exit {}
}
