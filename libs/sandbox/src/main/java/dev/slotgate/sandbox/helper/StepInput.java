package dev.slotgate.sandbox.helper;

import dev.slotgate.terminal.WindowSize;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The way into a running step, by a pseudo-terminal or a pipe. Only {@link #write} ever waits: orders leave on another thread, and input is accepted only
 * while the helper has room for it. Any thread may call any method.
 */
public final class StepInput {
    /** The most that the helper is given to hold. */
    private static final int BACKLOG_BYTES = 1 << 20;

    @SuppressWarnings("ArrayRecordComponent")
    private record Piece(byte[] bytes, boolean isKey) {}

    private final Deque<Piece> unsent = new ArrayDeque<>();
    private @Nullable WindowSize size;
    private boolean ending;
    private boolean resized;
    private int unread;
    private boolean sending;
    private @Nullable Runnable startSending;

    private StepInput(@Nullable WindowSize size) {
        this.size = size;
    }

    public static StepInput terminal(WindowSize size) {
        return new StepInput(size);
    }

    public static StepInput pipe() {
        return new StepInput(null);
    }

    /** Waits for the step to have room, which may be for ever. At most 1 MiB at a time. */
    public synchronized void write(byte[] bytes) throws InterruptedException {
        while (!type(bytes)) {
            wait();
        }
    }

    /** Closes a pipe, once the step has been given all that is on its way. */
    public synchronized void end() {
        ending = true;
        wake();
    }

    /** Types all the bytes, or none and returns false if the step has left too many unread. */
    public boolean type(byte[] bytes) {
        return type(bytes, List.of());
    }

    /** As {@link #type(byte[])}, and then presses each key by itself, once the program has read what came before. */
    public synchronized boolean type(byte[] bytes, List<byte[]> keys) {
        int length = bytes.length + keys.stream().mapToInt(key -> key.length).sum();
        if (length > BACKLOG_BYTES - unread) {
            return false;
        }
        unread += length;
        if (bytes.length > 0) {
            unsent.add(new Piece(bytes, false));
        }
        keys.forEach(key -> unsent.add(new Piece(key, true)));
        wake();
        return true;
    }

    public synchronized void resize(WindowSize newSize) {
        size = newSize;
        resized = true;
        wake();
    }

    synchronized @Nullable WindowSize size() {
        return size;
    }

    /** What was typed before the step started is sent now. */
    synchronized void connect(HelperConnection helper, int command, Executor threads) {
        startSending = () -> threads.execute(() -> {
            for (byte[] order = nextOrder(command); order != null; order = nextOrder(command)) {
                helper.send(order);
            }
        });
        wake();
    }

    synchronized void taken(int count) {
        unread -= count;
        notifyAll();
    }

    private void wake() {
        if (!sending && startSending != null) {
            sending = true;
            startSending.run();
        }
    }

    private synchronized byte @Nullable [] nextOrder(int command) {
        if (resized && size != null) {
            resized = false;
            return HelperProtocol.resize(command, size);
        }
        Piece next = unsent.poll();
        if (next != null) {
            return HelperProtocol.input(command, next.bytes(), next.isKey());
        }
        if (ending) {
            ending = false;
            return HelperProtocol.endInput(command);
        }
        sending = false;
        return null;
    }
}
