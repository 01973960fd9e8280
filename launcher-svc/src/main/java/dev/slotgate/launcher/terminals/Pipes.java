package dev.slotgate.launcher.terminals;

import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.streams.Capture;
import dev.slotgate.terminal.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A local caller's hold on a launch's standard streams. Only {@link #take} and the input ever wait. */
public final class Pipes implements Capture.Sink {
    private static final long BACKLOG_BYTES = 64 << 20;

    /** What a waiting message costs beside its bytes. */
    private static final int OVERHEAD = 64;

    private final String peer;
    private final StepInput input = StepInput.pipe();
    private final Deque<Message.Printed> backlog = new ArrayDeque<>();
    private long waiting;
    private boolean finished;
    private @Nullable StopSwitch stop;

    Pipes(String peer) {
        this.peer = peer;
    }

    String peer() {
        return peer;
    }

    public StepInput input() {
        return input;
    }

    synchronized void connect(StopSwitch launch) {
        stop = launch;
        if (finished) {
            launch.trip(StopSwitch.Reason.CANCEL);
        }
    }

    synchronized boolean isFinished() {
        return finished;
    }

    /** All commands of a step are heard on one thread, so one whose caller does not read is cancelled and not waited for. */
    @Override
    public synchronized void chunk(StandardStream stream, long offset, byte[] bytes) {
        waiting += bytes.length + OVERHEAD;
        if (waiting > BACKLOG_BYTES) {
            abandon();
        } else if (!finished) {
            backlog.add(new Message.Printed(stream == StandardStream.STDERR, bytes));
            notifyAll();
        }
    }

    /** Nothing more is added. What is waiting can still be taken. */
    synchronized void finish() {
        finished = true;
        notifyAll();
    }

    /** Cancels the launch, unless it has ended. */
    synchronized void abandon() {
        if (!finished && stop != null) {
            stop.trip(StopSwitch.Reason.CANCEL);
        }
        finish();
    }

    synchronized Optional<Message.Printed> take() throws InterruptedException {
        while (backlog.isEmpty() && !finished) {
            wait();
        }
        Optional<Message.Printed> next = Optional.ofNullable(backlog.poll());
        waiting -= next.map(printed -> printed.bytes().length + OVERHEAD).orElse(0);
        return next;
    }
}
