package dev.slotgate.cli;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Subject;

/** What the command exits with. */
public final class ExitCode {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int TIMED_OUT = 124;
    public static final int FAULT = 125;
    public static final int CANCELLED = 130;
    public static final int BROKEN_PIPE = 141;

    private ExitCode() {}

    /** Zero only for a result that succeeded. */
    public static int of(Result result) {
        return of(result.getStatus(), result.getExitCode() == null ? 0 : result.getExitCode());
    }

    /** The same, from a status and the command's own code. */
    public static int of(Status status, int own) {
        return switch (status) {
            case SUCCEEDED -> OK;
            case FAILED -> own == 0 ? FAILED : own;
            case REFUSED -> Subject.EXIT_REFUSED;
            case TIMED_OUT -> TIMED_OUT;
            case CANCELLED -> own == 0 ? CANCELLED : own;
            case INTERRUPTED, UNKNOWN -> FAULT;
        };
    }
}
