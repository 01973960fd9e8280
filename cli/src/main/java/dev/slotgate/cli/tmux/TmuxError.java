package dev.slotgate.cli.tmux;

/** What tmux would say on stderr, and exit with 1 for. */
final class TmuxError extends Exception {
    private static final long serialVersionUID = 1;

    TmuxError(String message) {
        super(message);
    }

    static TmuxError unsupported(String what, String why) {
        return new TmuxError("slotgate tmux does not support " + what + ": " + why);
    }
}
