package dev.slotgate.sandbox.helper;

import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Usage;
import dev.slotgate.sandbox.limits.StepCgroup;
import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StepListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started step. It outlives the thread that started it, but not the JVM. Any thread may call any method. */
public final class RunningStep {
    private static final Logger LOG = LoggerFactory.getLogger(RunningStep.class);
    private static final Executor RELAYS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "sandbox-relay");
        thread.setDaemon(true);
        return thread;
    });

    private final HelperConnection helper;
    private final @Nullable StepInput input;
    private final Optional<StepCgroup> cgroup;
    private final boolean countedAlone;
    private final List<Guard> guards;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean terminating = new AtomicBoolean();
    private volatile Optional<Guard> broken = Optional.empty();
    private final long began = System.nanoTime();
    private volatile @Nullable Consumption consumption;
    private volatile Exit exit = new Exit.Lost("the relay of the step's output failed");

    private RunningStep(
            HelperConnection helper,
            @Nullable StepInput input,
            Optional<StepCgroup> cgroup,
            boolean countedAlone,
            List<Guard> guards) {
        this.helper = helper;
        this.input = input;
        this.cgroup = cgroup;
        this.countedAlone =
                countedAlone || cgroup.filter(StepCgroup::countsProcesses).isPresent();
        this.guards = guards;
    }

    /** {@code afterwards} runs once the step has ended and its waiters have been told. */
    static RunningStep relaying(
            HelperConnection helper,
            @Nullable StepInput input,
            Optional<StepCgroup> cgroup,
            Report.Started started,
            List<Guard> guards,
            StepListener listener,
            Runnable afterwards) {
        RunningStep step = new RunningStep(helper, input, cgroup, started.countedAlone(), guards);
        if (input != null) {
            input.connect(helper, RELAYS);
        }
        RELAYS.execute(() -> {
            step.relay(listener);
            afterwards.run();
        });
        return step;
    }

    /** Waits until no process of the step is left and the listener has had all of its output and failed calls. */
    public Exit await() throws InterruptedException {
        ended.await();
        return exit;
    }

    /** As {@link #await()}, but empty if the step still runs after {@code timeout}. */
    public Optional<Exit> await(Duration timeout) throws InterruptedException {
        boolean done = ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        return done ? Optional.of(exit) : Optional.empty();
    }

    /** Sends TERM to every process of the step, and KILL to those left two seconds later. Returns at once. */
    public void terminate() {
        if (terminating.compareAndSet(false, true)) {
            helper.send(HelperProtocol.terminate());
        }
    }

    /** Sends KILL to every process of the step, with no grace. Returns at once. */
    public void kill() {
        helper.send(HelperProtocol.kill());
    }

    /** Whether its limit on processes counts its own and no others. Without a cgroup, that takes a user namespace and a uid other than 0. */
    public boolean isCountedAlone() {
        return countedAlone;
    }

    /** Once the step has ended: the guard for whose sake it was killed, if any. */
    public Optional<Guard> brokenGuard() {
        return broken;
    }

    /** Once the step has ended. Of one that was lost on a host without cgroups, only the time is known. */
    public Consumption consumption() {
        Usage wallOnly = new Usage(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), 0L, 0L);
        return requireNonNullElse(consumption, new Consumption(wallOnly, Optional.empty(), false, Optional.empty()));
    }

    private void relay(StepListener listener) {
        try {
            exit = relayToEnd(listener);
        } catch (IOException e) {
            exit = new Exit.Lost(helper.abandon(e));
        } catch (RuntimeException e) {
            helper.abandon(e);
            exit = new Exit.Lost("the step's output could not be delivered: " + e);
        } finally {
            helper.close();
            cgroup.ifPresent(this::countAndRemove);
            consumption = consumption();
            ended.countDown();
        }
    }

    private void countAndRemove(StepCgroup own) {
        try (own) {
            consumption = own.correct(consumption());
        } catch (IOException | RuntimeException e) {
            LOG.warn("A step's cgroup could not be read cause={}", e.toString());
        }
    }

    private Exit relayToEnd(StepListener listener) throws IOException {
        while (true) {
            Report report = helper.next();
            if (report instanceof Report.Output output) {
                listener.output(output.stream(), output.bytes());
            } else if (report instanceof Report.Calls failed) {
                listener.failed(failed.calls());
            } else if (report instanceof Report.Typed typed && input != null) {
                input.taken(typed.count());
            } else if (report instanceof Report.Lookup lookup) {
                listener.lookUp(lookup.query()).ifPresent(answer -> {
                    answer.listeners().forEach(address -> helper.send(HelperProtocol.listen(address)));
                    helper.send(HelperProtocol.answer(lookup, answer.response()));
                });
            } else if (report instanceof Report.Breach breach) {
                broken = Optional.of(guards.get(breach.guard()));
            } else if (report instanceof Report.Used used) {
                consumption = used.seen();
            } else if (report instanceof Report.Ended end) {
                return end.exit();
            } else {
                throw new IOException("unexpected report: " + report);
            }
        }
    }
}
