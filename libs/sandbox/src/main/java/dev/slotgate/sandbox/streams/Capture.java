package dev.slotgate.sandbox.streams;

import dev.slotgate.events.Result;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.schemas.Mask;

/** Receives one step's output: it masks the secrets, keeps an excerpt for the result, and passes everything on. */
public final class Capture {
    /** Hears of each piece, masked, and of its place in its stream. */
    public interface Sink {
        void chunk(StandardStream stream, long offset, byte[] bytes);
    }

    private final Sink live;
    private final Mask stdoutMask;
    private final Mask stderrMask;
    private final OutputExcerpt stdout = new OutputExcerpt();
    private final OutputExcerpt stderr = new OutputExcerpt();

    public Capture(Sink live, Secrets secrets) {
        this.live = live;
        this.stdoutMask = secrets.streamMask();
        this.stderrMask = secrets.streamMask();
    }

    public synchronized void output(StandardStream stream, byte[] bytes) {
        keep(stream, (stream == StandardStream.STDOUT ? stdoutMask : stderrMask).next(bytes));
    }

    private void keep(StandardStream stream, byte[] bytes) {
        if (bytes.length == 0) {
            return;
        }
        OutputExcerpt excerpt = stream == StandardStream.STDOUT ? stdout : stderr;
        live.chunk(stream, excerpt.size(), bytes);
        excerpt.append(bytes);
    }

    /** Call it when the step has ended. */
    public synchronized void addTo(Result.Builder result) {
        keep(StandardStream.STDOUT, stdoutMask.last(new byte[0]));
        keep(StandardStream.STDERR, stderrMask.last(new byte[0]));
        result.setStdout(stdout.text())
                .setStderr(stderr.text())
                .setStdoutBytes(stdout.size())
                .setStderrBytes(stderr.size())
                .setTruncated(stdout.truncated() || stderr.truncated());
    }
}
