package dev.slotgate.launcher.output;

import dev.slotgate.events.Result;
import dev.slotgate.launcher.sandbox.Stream;
import dev.slotgate.launcher.secrets.Mask;
import dev.slotgate.launcher.secrets.Secrets;

/** Receives one step's output: it masks the secrets, keeps an excerpt for the result, and passes everything on to the live feed. */
public final class Capture implements AutoCloseable {
    private final LiveOutput.Feed live;
    private final Mask stdoutMask;
    private final Mask stderrMask;
    private final Excerpt stdout = new Excerpt();
    private final Excerpt stderr = new Excerpt();

    public Capture(LiveOutput.Feed live, Secrets secrets) {
        this.live = live;
        this.stdoutMask = secrets.streamMask();
        this.stderrMask = secrets.streamMask();
    }

    public synchronized void output(Stream stream, byte[] bytes) {
        keep(stream, (stream == Stream.STDOUT ? stdoutMask : stderrMask).next(bytes));
    }

    private void keep(Stream stream, byte[] bytes) {
        if (bytes.length == 0) {
            return;
        }
        Excerpt excerpt = stream == Stream.STDOUT ? stdout : stderr;
        live.chunk(stream == Stream.STDOUT ? "stdout" : "stderr", excerpt.size(), bytes);
        excerpt.append(bytes);
    }

    /** Call it when the step has ended. */
    public synchronized Result.Builder addTo(Result.Builder result) {
        keep(Stream.STDOUT, stdoutMask.last(new byte[0]));
        keep(Stream.STDERR, stderrMask.last(new byte[0]));
        return result.setStdout(stdout.text())
                .setStderr(stderr.text())
                .setStdoutBytes(stdout.size())
                .setStderrBytes(stderr.size())
                .setTruncated(stdout.truncated() || stderr.truncated());
    }

    @Override
    public synchronized void close() {
        live.end();
    }
}
