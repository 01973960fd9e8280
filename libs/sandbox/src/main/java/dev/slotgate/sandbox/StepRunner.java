package dev.slotgate.sandbox;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.Expectation;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.denials.DenialContext;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.grants.Workspace;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.mounts.EffectiveAccess;
import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.sandbox.outputs.Collected;
import dev.slotgate.sandbox.outputs.DeclaredOutputs;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.NameAnswer;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Carries out approved launches and preparations. Each call blocks until its work is done. */
public final class StepRunner {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Sandbox sandbox;
    private final StepFactory steps;
    private final EgressService egress;

    public StepRunner(Sandbox sandbox, StepFactory steps, EgressService egress) {
        this.egress = egress;
        this.sandbox = sandbox;
        this.steps = steps;
    }

    public Result.Builder prepare(ApprovedLaunch launch, LaunchReport report) throws RefusedException {
        try (OpenGrants unused = open(launch, report)) {
            return launch.subject().result(Status.SUCCEEDED);
        }
    }

    /** {@code openStreams} is called once the paths are ready, and must mask the secrets that it is given. */
    public Result.Builder run(
            ApprovedLaunch launch, LaunchReport report, Function<Secrets, StepStreams> openStreams, StopSwitch stop)
            throws RefusedException, InterruptedException {
        sandbox.cgroups()
                .requireEnforceable(
                        launch.limits(), launch.approved().getAccount().getUid());
        LimitReports limits = new LimitReports(launch);
        Secrets secrets = Secrets.of(
                launch.request(),
                launch.approved(),
                launch.policy(),
                launch.extras().boundVariables());
        try (StepNetwork network = StepNetwork.open(launch, secrets, egress);
                OpenGrants grants = open(launch, report);
                StepStreams streams = openStreams.apply(secrets)) {
            DeclaredOutputs outputs =
                    DeclaredOutputs.expect(grants, launch.request().getOutputs());
            Step step = steps.of(launch, grants, secrets, network.setup());
            DenialLog denials =
                    new DenialLog(context(launch, grants, step, network), launch.subject(), secrets, report::denied);

            RunningStep running =
                    sandbox.start(step, streams.input().orElse(null), new Listener(streams, denials, network.names()));
            streams.started();
            report.notice(limits.notices(running));
            Exit exit = supervise(running, launch, grants, stop, () -> network.keepUp(denials));
            network.finish(denials);
            report.notice(network.notices());

            List<Refusal> reached = limits.behind(exit, running.consumption());
            reached.forEach(denials::limitReached);
            denials.finish(!exit.equals(new Exit.Exited(0)) && stop.reason().isEmpty());
            report.notFound(denials.notFound());
            Collected files = masked(outputs.collect(), secrets);
            Optional<String> breach = running.brokenGuard().map(Guard::breach);
            Result.Builder result = new Outcome(
                            launch, exit, stop.reason(), breach, reached, grants.notices(), denials, files)
                    .result();
            result.setUsage(running.consumption().usage());
            streams.finish(result.setConnections(network.traffic()));
            return result;
        }
    }

    static DenialContext context(ApprovedLaunch launch, OpenGrants grants, Step step, StepNetwork network) {
        return new DenialContext(
                step,
                new EffectiveAccess(step),
                launch.policy(),
                launch.approved().getOwner(),
                network.names(),
                network::isLost,
                grants.missing(),
                launch.request().getExpectedDenials().stream()
                        .map(entry -> Expectation.of(entry, launch.policy().workspace()))
                        .toList());
    }

    private static Collected masked(Collected outputs, Secrets secrets) {
        return new Collected(secrets.mask(outputs.files()), outputs.failure());
    }

    private record Listener(StepStreams streams, DenialLog denials, NameTable names) implements StepListener {
        @Override
        public Optional<NameAnswer> lookUp(byte[] query) {
            return names.lookUp(query);
        }

        @Override
        public void output(StandardStream stream, byte[] bytes) {
            streams.output(stream, bytes);
        }

        @Override
        public void failed(List<FailedCall> calls) {
            denials.record(calls);
        }
    }

    private OpenGrants open(ApprovedLaunch launch, LaunchReport report) throws RefusedException {
        steps.requireOutsideOwnFolders(launch.approved());
        OpenGrants grants = new Workspace().open(ScopeGrant.addedTo(launch), launch.policy(), report::changed);
        report.notice(grants.notices());
        report.enforcing(grants.enforced());
        return grants;
    }

    /** Waits for the step, and ends it early at its timeout or with its browser scope. */
    private static Exit supervise(
            RunningStep running, ApprovedLaunch launch, OpenGrants grants, StopSwitch stop, Runnable meanwhile)
            throws InterruptedException {
        stop.connect(running);
        Optional<BrowserScope> scope = ScopeGrant.of(launch);
        Duration timeout = LaunchSettings.of(launch.request()).timeout().orElse(ChronoUnit.FOREVER.getDuration());
        long began = System.nanoTime();
        Duration left = timeout;
        while (stop.reason().isEmpty()
                && running.await(left.compareTo(POLL) > 0 ? POLL : left).isEmpty()) {
            meanwhile.run();
            left = timeout.minusNanos(System.nanoTime() - began);
            if (left.isNegative()) {
                stop.trip(StopSwitch.Reason.TIMEOUT);
            } else if (scope.isPresent() && !ScopeGrant.isStillOpen(scope.get(), grants)) {
                stop.trip(StopSwitch.Reason.SCOPE_CLOSED);
            }
        }
        return running.await();
    }
}
