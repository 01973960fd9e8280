package dev.slotgate.launcher.sandbox;

import dev.slotgate.client.terminal.WindowSize;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The way into a step's pseudo-terminal. No call ever waits: orders leave on another thread, and input is accepted only
 * while the helper has room for it. Any thread may call any method.
 */
public final class Keyboard {
    /** As TERMINAL_BACKLOG in terminal.h. */
    private static final int BACKLOG_BYTES = 1 << 20;

    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private WindowSize size;
    private boolean resized;
    private int unread;
    private boolean sending;
    private @Nullable Runnable startSending;

    public Keyboard(WindowSize size) {
        this.size = size;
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

    synchronized WindowSize size() {
        return size;
    }

    /** What was typed before the step started is sent now. */
    synchronized void connect(HelperProcess helper, Executor threads) {
        startSending = () -> threads.execute(() -> {
            for (byte[] order = nextOrder(); order != null; order = nextOrder()) {
                helper.send(order);
            }
        });
        wake();
    }

    synchronized void taken(int count) {
        unread -= count;
    }

    private void wake() {
        if (!sending && startSending != null) {
            sending = true;
            startSending.run();
        }
    }

    private synchronized byte @Nullable [] nextOrder() {
        if (resized) {
            resized = false;
            return HelperProtocol.resize(size);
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
