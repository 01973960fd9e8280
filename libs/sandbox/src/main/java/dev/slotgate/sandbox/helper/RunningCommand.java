package dev.slotgate.sandbox.helper;

import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Usage;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StepListener;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A command in a sandbox: the step's own, or one that has joined it. Any thread may call any method. */
public class RunningCommand {
    private final HelperConnection helper;
    private final int number;
    private final @Nullable StepInput input;
    private final StepListener listener;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean terminating = new AtomicBoolean();
    private final long began = System.nanoTime();
    private volatile @Nullable Consumption consumption;
    private volatile Exit exit = new Exit.Lost("the relay of the step's output failed");

    RunningCommand(HelperConnection helper, int number, @Nullable StepInput input, StepListener listener) {
        this.helper = helper;
        this.number = number;
        this.input = input;
        this.listener = listener;
    }

    /** Waits for its end, by when the listener has had all of its output and failed calls. */
    public Exit await() throws InterruptedException {
        ended.await();
        return exit;
    }

    /** As {@link #await()}, but empty if it still runs after {@code timeout}. */
    public Optional<Exit> await(Duration timeout) throws InterruptedException {
        boolean done = ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        return done ? Optional.of(exit) : Optional.empty();
    }

    /**
     * Sends TERM to every process that it has started, and KILL to those left two seconds later. For the step's own command,
     * that is every process of the step. Returns at once.
     */
    public void terminate() {
        if (ended.getCount() > 0 && terminating.compareAndSet(false, true)) {
            helper.send(HelperProtocol.terminate(number));
        }
    }

    /** Once it has ended. Of one that was lost on a host without cgroups, only the time is known. */
    public Consumption consumption() {
        Usage wallOnly = new Usage(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), 0L, 0L);
        return requireNonNullElse(consumption, new Consumption(wallOnly, Optional.empty(), Set.of(), Optional.empty()));
    }

    final HelperConnection helper() {
        return helper;
    }

    final StepListener listener() {
        return listener;
    }

    final void connectInput(Executor threads) {
        if (input != null) {
            input.connect(helper, number, threads);
        }
    }

    /** Takes a report that comes between its start and its end. */
    final void hear(Report report) throws IOException {
        if (report instanceof Report.Output output) {
            listener.output(output.stream(), output.bytes());
        } else if (report instanceof Report.Typed typed && input != null) {
            input.taken(typed.count());
        } else if (report instanceof Report.Lookup lookup) {
            listener.lookUp(lookup.query()).ifPresent(answer -> {
                answer.listeners().forEach(address -> helper.send(HelperProtocol.listen(address)));
                helper.send(HelperProtocol.answer(lookup, answer.response()));
            });
        } else if (report instanceof Report.Used used) {
            consumption = used.seen();
        } else {
            throw new IOException("unexpected report: " + report);
        }
    }

    final void end(Exit how, Consumption used) {
        exit = how;
        consumption = used;
        ended.countDown();
    }
}
