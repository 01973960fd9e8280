package dev.slotgate.gateway;

import dev.slotgate.client.OutputListener;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Text;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One launch's output, as server-sent events. The client's thread serves all launches, so it never waits here: what a slow reader
 * has no room for is dropped, and counted in an event of its own.
 */
final class EventStream implements OutputListener {
    static final String TYPE = "text/event-stream";

    private static final long MOST_UNSENT = 32 << 20;
    private static final long MOST_UNSENT_IN_ALL = 128 << 20;
    /** So much may always wait, so that others' floods cost a quiet step none of its lines. */
    private static final long LITTLE = 128 << 10;
    /** What a waiting event costs beside its bytes. */
    private static final int OVERHEAD = 256;

    private static final AtomicLong UNSENT_IN_ALL = new AtomicLong();

    private final Context context;
    private final HttpServerResponse response;
    private final AtomicLong unsent = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final Map<OutputListener.Stream, byte[]> unfinishedCharacters = new EnumMap<>(OutputListener.Stream.class);
    private boolean ended;

    EventStream(Context context, HttpServerResponse response) {
        this.context = context;
        this.response = response;
    }

    @Override
    public synchronized void output(OutputListener.Stream stream, byte[] bytes) {
        if (ended) {
            return;
        }
        byte[] earlier = unfinishedCharacters.getOrDefault(stream, new byte[0]);
        byte[] all = ByteBuffer.allocate(earlier.length + bytes.length)
                .put(earlier)
                .put(bytes)
                .array();
        int whole = wholeCharacters(all);
        unfinishedCharacters.put(stream, Arrays.copyOfRange(all, whole, all.length));
        text(stream, Arrays.copyOf(all, whole));
    }

    @Override
    public void dropped(long bytes) {
        dropped.addAndGet(bytes);
    }

    /** The length without a last UTF-8 character that lacks bytes. */
    private static int wholeCharacters(byte[] bytes) {
        for (int back = 1; back <= Math.min(3, bytes.length); back++) {
            int leadingOnes = Integer.numberOfLeadingZeros(~bytes[bytes.length - back] & 0xff) - 24;
            if (leadingOnes != 1) {
                return leadingOnes > back ? bytes.length - back : bytes.length;
            }
        }
        return bytes.length;
    }

    private void text(OutputListener.Stream stream, byte[] bytes) {
        if (bytes.length == 0) {
            return;
        }
        if (unsent.get() > (UNSENT_IN_ALL.get() > MOST_UNSENT_IN_ALL ? LITTLE : MOST_UNSENT)) {
            dropped(bytes.length);
            return;
        }
        reportDropped();
        send(stream.name().toLowerCase(Locale.ROOT), EventJson.of(Map.of("text", Text.decode(bytes))));
    }

    private void reportDropped() {
        long bytes = dropped.getAndSet(0);
        if (bytes > 0) {
            send("dropped", EventJson.of(Map.of("bytes", bytes)));
        }
    }

    /** Sends the last event. */
    synchronized Future<Void> end(String name, String json) {
        ended = true;
        unfinishedCharacters.forEach(this::text);
        reportDropped();
        send(name, json);
        return Future.future(sent -> context.runOnContext(
                later -> (isOpen() ? response.end() : Future.<Void>succeededFuture()).onComplete(sent)));
    }

    /** Starts the answer if nothing else has, and keeps proxies from taking the stream for dead. */
    void ping() {
        write(Buffer.buffer(":\n\n"));
    }

    private void send(String name, String json) {
        write(Buffer.buffer("event: " + name + "\ndata: " + json + "\n\n"));
    }

    private void write(Buffer event) {
        int cost = event.length() + OVERHEAD;
        count(cost);
        context.runOnContext(later -> {
            if (!isOpen()) {
                count(-cost);
                return;
            }
            if (!response.headWritten()) {
                response.setChunked(true).putHeader("Content-Type", TYPE).putHeader("X-Accel-Buffering", "no");
            }
            response.write(event).onComplete(done -> count(-cost));
        });
    }

    private boolean isOpen() {
        return !response.closed() && !response.ended();
    }

    private void count(int bytes) {
        unsent.addAndGet(bytes);
        UNSENT_IN_ALL.addAndGet(bytes);
    }
}
