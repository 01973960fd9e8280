package dev.slotgate.sandbox.helper;

import static java.util.Objects.requireNonNull;

import dev.slotgate.sandbox.limits.StepCgroup;
import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Invocation;
import dev.slotgate.sandbox.step.StepListener;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started step. It outlives the thread that started it, but not the JVM. It has ended once none of its processes is left. */
public final class RunningStep extends RunningCommand {
    private static final Logger LOG = LoggerFactory.getLogger(RunningStep.class);
    private static final Executor RELAYS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "sandbox-relay");
        thread.setDaemon(true);
        return thread;
    });

    private final Optional<StepCgroup> cgroup;
    private final boolean countedAlone;
    private final List<Guard> guards;
    private final Map<Integer, RunningCommand> joined = new ConcurrentHashMap<>();
    private volatile Optional<Guard> broken = Optional.empty();
    private int lastNumber = HelperProtocol.FIRST_COMMAND;
    private boolean closed;

    RunningStep(
            HelperConnection helper,
            @Nullable StepInput input,
            StepListener listener,
            Optional<StepCgroup> cgroup,
            Report.Started started,
            List<Guard> guards) {
        super(helper, HelperProtocol.FIRST_COMMAND, input, listener);
        this.cgroup = cgroup;
        this.countedAlone = started.countedAlone()
                || cgroup.filter(StepCgroup::countsProcesses).isPresent();
        this.guards = guards;
    }

    RunningStep relaying() {
        connectInput(RELAYS);
        RELAYS.execute(this::relay);
        return this;
    }

    /**
     * Has one more command run in this sandbox, and returns without waiting for its start. What it leaves in the background
     * passes to the step, and so does what that prints or is denied from then on.
     */
    public RunningCommand join(Invocation invocation, @Nullable StepInput input, StepListener listener) {
        RunningCommand command;
        int number;
        synchronized (joined) {
            number = ++lastNumber;
            command = new RunningCommand(helper(), number, input, listener);
            if (closed) {
                command.end(new Exit.CutShort(), command.consumption());
                return command;
            }
            joined.put(number, command);
        }
        helper().send(HelperProtocol.run(number, invocation, input));
        command.connectInput(RELAYS);
        return command;
    }

    /** Sends KILL to every process of the step, with no grace. Returns at once. */
    public void kill() {
        helper().send(HelperProtocol.kill());
    }

    /** Whether its limit on processes counts its own and no others. Without a cgroup, that takes a user namespace and a uid other than 0. */
    public boolean isCountedAlone() {
        return countedAlone;
    }

    /** Once the step has ended: the guard for whose sake it was killed, if any. */
    public Optional<Guard> brokenGuard() {
        return broken;
    }

    private void relay() {
        Exit exit = new Exit.Lost("the relay of the step's output failed");
        try {
            exit = relayToEnd();
        } catch (IOException e) {
            exit = new Exit.Lost(helper().abandon(e));
        } catch (RuntimeException e) {
            helper().abandon(e);
            exit = new Exit.Lost("the step's output could not be delivered: " + e);
        } finally {
            helper().close();
            synchronized (joined) {
                closed = true;
            }
            for (int number : joined.keySet()) {
                endJoined(number, exit instanceof Exit.Lost ? exit : new Exit.CutShort());
            }
            Consumption used = corrected(consumption(), StepCgroup::correct);
            cgroup.ifPresent(StepCgroup::close);
            end(exit, used);
        }
    }

    private Exit relayToEnd() throws IOException {
        while (true) {
            Report.About about = helper().next();
            Report report = about.report();
            if (about.command() != HelperProtocol.FIRST_COMMAND) {
                hearOfJoined(about.command(), report);
            } else if (report instanceof Report.Calls failed) {
                failed.byCommand()
                        .forEach((number, calls) ->
                                joined.getOrDefault(number, this).listener().failed(calls));
            } else if (report instanceof Report.Breach breach) {
                broken = Optional.of(guards.get(breach.guard()));
            } else if (report instanceof Report.Ended end) {
                return end.exit();
            } else {
                hear(report);
            }
        }
    }

    private void hearOfJoined(int number, Report report) throws IOException {
        if (report instanceof Report.Ended end) {
            endJoined(number, end.exit());
        } else if (report instanceof Report.CutShort) {
            endJoined(number, new Exit.CutShort());
        } else if (report instanceof Report.Failed failed) {
            endJoined(number, new Exit.NotStarted(failed.refusal()));
        } else if (joined.containsKey(number) && !(report instanceof Report.Started)) {
            requireNonNull(joined.get(number)).hear(report);
        }
    }

    private void endJoined(int number, Exit exit) {
        RunningCommand command = joined.remove(number);
        if (command != null) {
            boolean killed = exit instanceof Exit.CutShort || exit.isBySignal(Exit.SIGKILL);
            command.end(
                    exit,
                    killed ? corrected(command.consumption(), StepCgroup::withMemoryKill) : command.consumption());
        }
    }

    private interface Correction {
        Consumption apply(StepCgroup cgroup, Consumption seen) throws IOException;
    }

    private Consumption corrected(Consumption seen, Correction correction) {
        try {
            return cgroup.isPresent() ? correction.apply(cgroup.get(), seen) : seen;
        } catch (IOException | RuntimeException e) {
            LOG.warn("A step's cgroup could not be read cause={}", e.toString());
            return seen;
        }
    }
}
