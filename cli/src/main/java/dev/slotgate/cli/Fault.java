package dev.slotgate.cli;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Slotgate itself cannot go on. The message is for the user: what is wrong, and what to do. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Fault(String message) {
        super(message);
    }

    public Fault(String action, Throwable cause) {
        super(action + ": " + describe(cause), cause);
    }

    /** A failure and its causes on one line. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
            return describe(cause);
        }
        if (failure instanceof NoSuchFileException) {
            return failure.getMessage() + " does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied on " + failure.getMessage();
        }
        String own = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        if (cause == null || failure instanceof Fault) {
            return own;
        }
        String deeper = describe(cause);
        return own.contains(deeper) ? own : own + ": " + deeper;
    }
}
