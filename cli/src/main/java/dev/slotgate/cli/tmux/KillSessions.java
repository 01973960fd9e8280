package dev.slotgate.cli.tmux;

import dev.slotgate.cli.ExitCode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;

/** Ends sessions, and waits until nothing of them runs. A pane can stop or replace its server, so asking that is not enough. */
record KillSessions(SessionDirectory sessions, Clients clients) {
    private static final Duration POLL = Duration.ofMillis(5);
    private static final Duration HANGUP_TIME = Duration.ofSeconds(3);
    private static final Duration CANCEL_TIME = Duration.ofSeconds(30);

    /** Returns the exit code, or empty if all had gone already. */
    OptionalInt kill(List<TmuxSession> doomed) throws TmuxError, IOException {
        boolean anyWasThere = false;
        for (PipedClient client : clients.startInEach(doomed, TmuxCall.of("kill-server"))) {
            try (client) {
                anyWasThere |= !client.await(OutputStream.nullOutputStream()).foundNoSession();
            }
        }
        List<TmuxSession> stubborn = leftAfter(HANGUP_TIME, doomed);
        for (TmuxSession session : stubborn) {
            var unused = clients.connection().client().send(session.cancel());
        }
        List<TmuxSession> left = leftAfter(CANCEL_TIME, stubborn);
        if (!left.isEmpty()) {
            throw new TmuxError("the launch " + left.get(0).launch().id() + " was cancelled, and has not ended");
        }
        return anyWasThere || !stubborn.isEmpty() ? OptionalInt.of(ExitCode.OK) : OptionalInt.empty();
    }

    private List<TmuxSession> leftAfter(Duration wait, List<TmuxSession> doomed) {
        for (long began = System.nanoTime(); ; LockSupport.parkNanos(POLL.toNanos())) {
            List<TmuxSession> left =
                    sessions.all().stream().filter(doomed::contains).toList();
            if (left.isEmpty() || System.nanoTime() - began > wait.toNanos()) {
                return left;
            }
        }
    }
}
