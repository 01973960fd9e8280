package dev.slotgate.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.OutputListener.Stream;
import dev.slotgate.events.OutputEvent;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins one launch's live output and its result, which travel on different topics and may overtake each other. Where
 * the output was not seen from its start, as after a resend, the listener gets the result's copy.
 */
final class LiveOutput {
    private static final Duration END_MARKER_WAIT = Duration.ofMillis(1500);
    private static final Duration BACKLOG_WAIT = Duration.ofSeconds(30);

    private final String requestId;
    private final Predicate<@Nullable String> isOwn;
    private final OutputListener listener;
    private final CompletableFuture<Result> complete = new CompletableFuture<>();
    private final Progress stdout = new Progress();
    private final Progress stderr = new Progress();

    private volatile @Nullable Result result;
    private volatile boolean ended;
    private volatile long lastHeard;
    private boolean started;

    private static final class Progress {
        long next;
        long skipped;
    }

    LiveOutput(String requestId, Predicate<@Nullable String> isOwn, OutputListener listener) {
        this.isOwn = isOwn;
        this.requestId = requestId;
        this.listener = listener;
    }

    String requestId() {
        return requestId;
    }

    /** Completes with the result, once the listener has had all that it will get. */
    CompletableFuture<Result> complete() {
        return complete;
    }

    synchronized void accept(OutputEvent event) {
        if (ended || complete.isDone() || !isOwn.test(event.getFingerprint())) {
            return;
        }
        if (event.getType().equals("start")) {
            started = true;
        } else if (started && event.getType().equals("chunk")) {
            Stream stream = "stderr".equals(event.getStream()) ? Stream.STDERR : Stream.STDOUT;
            deliver(stream, event.getOffset(), Codec.bytes(event.getBytes()));
        } else if (started && event.getType().equals("end")) {
            ended = true;
            finish();
        }
        lastHeard = System.nanoTime();
    }

    /** Takes no lock while chunks are due, so that a blocked listener cannot hold up other requests' results. */
    void accept(Result arrived) {
        lastHeard = System.nanoTime();
        result = arrived;
        if (ended || arrived.getStdoutBytes() + arrived.getStderrBytes() == 0) {
            finish();
        }
    }

    /** Gives up on an end marker that is overdue. */
    void expire(boolean caughtUp) {
        if (result != null && System.nanoTime() - lastHeard > (caughtUp ? END_MARKER_WAIT : BACKLOG_WAIT).toNanos()) {
            finish();
        }
    }

    private synchronized void finish() {
        Result last = result;
        if (last == null || complete.isDone()) {
            return;
        }
        long missing = catchUp(Stream.STDOUT, last.getStdout(), last.getStdoutBytes())
                + catchUp(Stream.STDERR, last.getStderr(), last.getStderrBytes());
        long dropped = missing + stdout.skipped + stderr.skipped;
        if (dropped > 0) {
            guarded(() -> listener.dropped(dropped));
        }
        complete.complete(last);
    }

    /** Delivers what the result can add to a stream, and returns how many bytes are still missing at its end. */
    private long catchUp(Stream stream, String copy, long trueSize) {
        byte[] bytes = copy.getBytes(UTF_8);
        Progress progress = progress(stream);
        // Offsets hold in the copy only if it is neither cut nor escaped.
        boolean standsIn = progress.next == 0;
        if (standsIn || bytes.length == trueSize) {
            deliver(stream, 0, bytes);
        }
        // A copy that escapes have made longer is not the output either.
        return standsIn && bytes.length > trueSize ? trueSize : Math.max(0, trueSize - progress.next);
    }

    private void deliver(Stream stream, long offset, byte[] bytes) {
        Progress progress = progress(stream);
        long end = offset + bytes.length;
        if (end > progress.next) {
            byte[] fresh = Arrays.copyOfRange(bytes, (int) Math.max(0, progress.next - offset), bytes.length);
            progress.skipped += Math.max(0, offset - progress.next);
            progress.next = end;
            guarded(() -> listener.output(stream, fresh));
        }
    }

    private Progress progress(Stream stream) {
        return stream == Stream.STDOUT ? stdout : stderr;
    }

    private void guarded(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            complete.completeExceptionally(e);
        }
    }
}
