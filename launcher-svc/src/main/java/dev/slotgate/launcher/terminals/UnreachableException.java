package dev.slotgate.launcher.terminals;

/** A client's request cannot be met. The message is for the person who made it. */
final class UnreachableException extends Exception {
    private static final long serialVersionUID = 1;

    UnreachableException(String message) {
        super(message);
    }
}
