package dev.slotgate.launcher.output;

import dev.slotgate.events.Result;
import dev.slotgate.launcher.sandbox.Stream;

/** Receives one step's output: it keeps an excerpt for the result, and passes everything on to the live feed. */
public final class Capture implements AutoCloseable {
    private final LiveOutput.Feed live;
    private final Excerpt stdout = new Excerpt();
    private final Excerpt stderr = new Excerpt();

    public Capture(LiveOutput.Feed live) {
        this.live = live;
    }

    public synchronized void output(Stream stream, byte[] bytes) {
        Excerpt excerpt = stream == Stream.STDOUT ? stdout : stderr;
        live.chunk(stream == Stream.STDOUT ? "stdout" : "stderr", excerpt.size(), bytes);
        excerpt.append(bytes);
    }

    public synchronized Result.Builder addTo(Result.Builder result) {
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
