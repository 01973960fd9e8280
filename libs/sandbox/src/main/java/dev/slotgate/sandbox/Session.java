package dev.slotgate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Place;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.helper.RunningCommand;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.mounts.EffectiveAccess;
import dev.slotgate.sandbox.outputs.Collected;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Invocation;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.TraceMode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running step, as the commands within it see it. Safe for concurrent use. */
public final class Session implements AutoCloseable {
    /** Why a command was cancelled. */
    public static final String ENDED = "the launch that it was within has ended";

    private final ApprovedLaunch launch;
    private final OpenGrants grants;
    private final Secrets secrets;
    private final StepNetwork network;
    private final Step step;
    private final EffectiveAccess access;
    private final RunningStep running;
    /** Commands share it, and closing waits for them. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    private boolean closed;

    Session(
            ApprovedLaunch launch,
            OpenGrants grants,
            Secrets secrets,
            StepNetwork network,
            EffectiveAccess access,
            RunningStep running) {
        this.launch = launch;
        this.grants = grants;
        this.secrets = secrets;
        this.network = network;
        this.step = access.step();
        this.access = access;
        this.running = running;
    }

    public ApprovedLaunch launch() {
        return launch;
    }

    /** The result of a command whose launch ended before it could start. */
    public static Result.Builder tooLate(Subject command) {
        return command.result(Status.CANCELLED).setCode(Code.CANCELLED.name()).setMessage(ENDED);
    }

    /** As {@link StepRunner#run}. The caller must have seen that the command has this launch's owner and account. */
    public Result.Builder run(
            ApprovedLaunch command, LaunchReport report, Function<Secrets, StepStreams> openStreams, StopSwitch stop)
            throws RefusedException, InterruptedException {
        requireTracing(command.request());
        use.readLock().lock();
        try {
            if (closed) {
                return tooLate(command.subject());
            }
            report.enforcing(grants.enforced());
            try (StepStreams streams = openStreams.apply(secrets)) {
                Result.Builder result = join(command, report, streams, stop);
                streams.finish(result);
                return result;
            }
        } finally {
            use.readLock().unlock();
        }
    }

    private void requireTracing(Request command) throws RefusedException {
        TraceMode trace = LaunchSettings.of(launch.request()).trace();
        if (command.getFailOnDenial() && trace != TraceMode.FULL) {
            throw Refusal.of(
                            Code.INVALID_REQUEST,
                            "failOnDenial needs trace full, and the launch that this is within has trace "
                                    + trace.word(),
                            "start that launch without trace, or drop failOnDenial")
                    .exception();
        }
    }

    private Result.Builder join(ApprovedLaunch own, LaunchReport report, StepStreams streams, StopSwitch stop)
            throws RefusedException, InterruptedException {
        ApprovedLaunch command = launch.joinedBy(own);
        NetworkUser user = network.join();
        DenialLog denials = new DenialLog(
                StepRunner.context(command, grants, access, network, user), command.subject(), secrets, report::denied);
        user.reportTo(denials);
        RunningCommand joined = running.join(
                invocation(command, own.approved().getCwd()),
                streams.input().orElse(null),
                new CommandListener(streams, denials, user.names()));
        Exit exit;
        try {
            streams.started();
            exit = stop.supervise(joined, LaunchSettings.of(command.request()).timeout(), () -> {});
        } finally {
            network.leave(user);
        }
        if (exit instanceof Exit.NotStarted unstarted && stop.reason().isEmpty()) {
            throw unstarted.refusal().exception();
        }
        report.notice(user.notices());
        List<Refusal> reached = new LimitReports(command).behind(exit, joined.consumption());
        reached.forEach(denials::limitReached);
        denials.finish(exit.isFailure() && stop.reason().isEmpty());
        report.notFound(denials.notFound());
        Collected noOutputs = new Collected(List.of(), Optional.empty());
        return new Outcome(command, exit, stop.reason(), Optional.empty(), reached, List.of(), denials, noOutputs)
                .result()
                .setUsage(joined.consumption().usage());
    }

    /** A launch whose own folder has been deleted can still be joined. */
    private Invocation invocation(ApprovedLaunch command, @Nullable Place asked) {
        AbsolutePath cwd = asked == null ? step.cwd() : AbsolutePath.of(asked.getPath());
        return new Invocation(
                command.request().getCommand(),
                Environment.of(command, grants, step.home(), secrets, step.egress()),
                cwd,
                !cwd.equals(step.cwd()),
                requireNonNullElse(command.request().getStdin(), "").getBytes(UTF_8));
    }

    /** Ends the step, if that has not happened, and waits until every command has its result. */
    @Override
    public void close() {
        running.terminate();
        use.writeLock().lock();
        try {
            closed = true;
        } finally {
            use.writeLock().unlock();
        }
    }
}
