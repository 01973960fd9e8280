package dev.slotgate.launcher.terminals;

import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.WindowSize;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attached client, and what it has yet to be sent. Only {@link #take} ever waits. */
final class Viewer {
    private static final int BACKLOG_CHARS = 4 << 20;

    /** What a waiting message costs beside its text. */
    private static final int OVERHEAD = 64;

    private final String peer;
    private final Deque<Message> backlog = new ArrayDeque<>();
    private volatile @Nullable WindowSize size;
    private volatile @Nullable Terminal terminal;
    private long waiting;
    private boolean sentAlternate;
    private boolean toldOfDroppedInput;
    private boolean finished;

    Viewer(String peer, @Nullable WindowSize size) {
        this.peer = peer;
        this.size = size;
    }

    String peer() {
        return peer;
    }

    Optional<WindowSize> size() {
        return Optional.ofNullable(size);
    }

    /** Empty while its launch has not started. */
    Optional<Terminal> terminal() {
        return Optional.ofNullable(terminal);
    }

    void join(Terminal joined) {
        terminal = joined;
        add(new Message.Attached());
    }

    void resize(WindowSize newSize) {
        size = newSize;
        terminal().ifPresent(joined -> joined.resize(newSize));
    }

    synchronized void add(Message message) {
        if (!finished) {
            backlog.add(message);
            notifyAll();
        }
    }

    /** A client that has fallen too far behind skips to the present, which {@code redraw} paints. */
    synchronized void show(Message.Output output, Function<Boolean, Message.Output> redraw) {
        waiting += cost(output);
        if (waiting <= BACKLOG_CHARS) {
            add(output);
        } else if (!finished) {
            Message skipped = new Message.Notice("output was skipped, because it came faster than it was read");
            backlog.removeIf(message -> message instanceof Message.Output || message.equals(skipped));
            waiting = 0;
            add(skipped);
            add(redraw.apply(sentAlternate));
        }
    }

    synchronized void inputDropped() {
        if (!toldOfDroppedInput) {
            toldOfDroppedInput = true;
            add(new Message.Notice("input was dropped, because the step was not reading it"));
        }
    }

    /** Nothing more is added. What is waiting can still be taken. */
    synchronized void finish() {
        finished = true;
        notifyAll();
    }

    synchronized Optional<Message> take() throws InterruptedException {
        while (backlog.isEmpty() && !finished) {
            wait();
        }
        Message next = backlog.poll();
        if (next instanceof Message.Output output) {
            waiting = Math.max(0, waiting - cost(output));
            sentAlternate = output.alternate();
        }
        return Optional.ofNullable(next);
    }

    private static int cost(Message.Output output) {
        return output.text().length() + OVERHEAD;
    }
}
