package dev.slotgate.sandbox.helper;

import dev.slotgate.terminal.WindowSize;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The way into a running step, by a pseudo-terminal or a pipe. Only {@link #write} ever waits: orders leave on another thread, and input is accepted only
 * while the helper has room for it. Any thread may call any method.
 */
public final class StepInput {
    /** As INPUT_BACKLOG in input.h. */
    private static final int BACKLOG_BYTES = 1 << 20;

    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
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
    public synchronized boolean type(byte[] bytes) {
        if (bytes.length > BACKLOG_BYTES - unread) {
            return false;
        }
        unread += bytes.length;
        unsent.writeBytes(bytes);
        wake();
        return true;
    }

    public synchronized void resize(WindowSize wanted) {
        size = wanted;
        resized = true;
        wake();
    }

    synchronized @Nullable WindowSize size() {
        return size;
    }

    /** What was typed before the step started is sent now. */
    synchronized void connect(HelperConnection helper, Executor threads) {
        startSending = () -> threads.execute(() -> {
            for (byte[] order = nextOrder(); order != null; order = nextOrder()) {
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

    private synchronized byte @Nullable [] nextOrder() {
        if (resized && size != null) {
            resized = false;
            return HelperProtocol.resize(size);
        }
        if (unsent.size() == 0 && ending) {
            ending = false;
            return HelperProtocol.endInput();
        }
        if (unsent.size() == 0) {
            sending = false;
            return null;
        }
        byte[] order = HelperProtocol.input(unsent.toByteArray());
        unsent.reset();
        return order;
    }
}
