package dev.slotgate.sandbox.helper;

import dev.slotgate.sandbox.limits.StepCgroup;
import dev.slotgate.sandbox.mounts.MountLayout;
import dev.slotgate.sandbox.mounts.MountPlanner;
import dev.slotgate.sandbox.step.AccessProbe;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gets one step started. The host may change between the planning of the mounts and their making, so if the helper fails,
 * there is a second try.
 */
final class StepStart {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private enum Try {
        FIRST,
        LAST
    }

    private final ResidentHelper resident;
    private final Step step;
    private final Optional<StepCgroup> cgroup;
    private final @Nullable AccessProbe probe;
    private final @Nullable StepInput input;

    StepStart(
            ResidentHelper resident,
            Step step,
            Optional<StepCgroup> cgroup,
            @Nullable AccessProbe probe,
            @Nullable StepInput input) {
        this.resident = resident;
        this.step = step;
        this.cgroup = cgroup;
        this.probe = probe;
        this.input = input;
    }

    /** The running step takes the cgroup over. */
    RunningStep run(StepListener listener) throws RefusedException {
        try {
            Optional<RunningStep> running = attempt(Try.FIRST, listener);
            return running.isPresent()
                    ? running.get()
                    : attempt(Try.LAST, listener).orElseThrow();
        } catch (RefusedException | RuntimeException e) {
            cgroup.ifPresent(StepCgroup::close);
            throw e;
        }
    }

    /** Empty if the first try has failed, and it is certain that nothing ran. */
    private Optional<RunningStep> attempt(Try kind, StepListener listener) throws RefusedException {
        MountLayout layout = layOut();
        byte[] plan = HelperProtocol.plan(step, layout, cgroup, GRACE, probe);
        byte[] run = HelperProtocol.run(HelperProtocol.FIRST_COMMAND, step.invocation(layout.cwd()), input);
        HelperConnection helper = fork();
        helper.send(plan);
        helper.send(run);
        boolean nothingRan;
        RefusedException refused;
        try {
            Report first = helper.next().report();
            if (first instanceof Report.Started started) {
                return Optional.of(
                        new RunningStep(helper, input, listener, cgroup, started, layout.guards()).relaying());
            }
            refused = refusal(first);
            nothingRan = true;
        } catch (IOException e) {
            // The helper says that it starts before it does, and what it has said is read before its end or a reset.
            nothingRan = e instanceof EOFException || e instanceof SocketException;
            refused = unavailable(helper.abandon(e), "check that the helper was built for this host and is not killed");
        }
        helper.close();
        if (kind == Try.FIRST && nothingRan) {
            return Optional.empty();
        }
        throw refused;
    }

    private static RefusedException refusal(Report first) throws IOException {
        if (first instanceof Report.Failed failed) {
            return failed.refusal().exception();
        }
        if (first instanceof Report.Used) {
            return unavailable(
                    "the command's process was ended before it started",
                    "check that the host has memory to spare, and that nothing kills the helper's processes");
        }
        throw new IOException("unexpected report: " + first);
    }

    private HelperConnection fork() throws RefusedException {
        try {
            return resident.fork();
        } catch (IOException e) {
            throw unavailable(
                    "cannot start the sandbox helper: " + e.getMessage(),
                    "run slotgate doctor, and keep the state folder on a filesystem that is not mounted noexec");
        }
    }

    private MountLayout layOut() throws RefusedException {
        try {
            return MountPlanner.of(step);
        } catch (IOException e) {
            throw unavailable("cannot inspect the host's paths: " + e, "let the launcher's account read that path");
        }
    }

    private static RefusedException unavailable(String message, String fix) {
        return Sandbox.unavailable(message, fix).exception();
    }
}
