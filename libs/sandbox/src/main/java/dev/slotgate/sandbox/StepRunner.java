package dev.slotgate.sandbox;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.Expectation;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.denials.DenialContext;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.grants.Workspace;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.mounts.EffectiveAccess;
import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.outputs.Collected;
import dev.slotgate.sandbox.outputs.DeclaredOutputs;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Carries out approved launches and preparations. Each call blocks until its work is done. */
public final class StepRunner {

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
            EffectiveAccess access = new EffectiveAccess(step);
            NetworkUser user = network.first();
            DenialLog denials = new DenialLog(
                    context(launch, grants, access, network, user), launch.subject(), secrets, report::denied);
            user.reportTo(denials);
            RunningStep running = sandbox.start(
                    step, streams.input().orElse(null), new CommandListener(streams, denials, user.names()));
            streams.started();
            report.notice(limits.notices(running));
            Exit exit;
            try (Session session = new Session(launch, grants, secrets, network, access, running)) {
                report.running(session);
                Optional<BrowserScope> scope = ScopeGrant.of(launch);
                exit = stop.supervise(
                        running, LaunchSettings.of(launch.request()).timeout(), () -> {
                            network.keepUp();
                            if (scope.isPresent() && !ScopeGrant.isStillOpen(scope.get(), grants)) {
                                stop.trip(StopSwitch.Reason.SCOPE_CLOSED);
                            }
                        });
            }
            network.finish();
            report.notice(user.notices());
            List<Refusal> reached = limits.behind(exit, running.consumption());
            reached.forEach(denials::limitReached);
            denials.finish(exit.isFailure() && stop.reason().isEmpty());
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

    static DenialContext context(
            ApprovedLaunch launch, OpenGrants grants, EffectiveAccess access, StepNetwork network, NetworkUser user) {
        return new DenialContext(
                access.step(),
                access,
                launch.policy(),
                launch.approved().getOwner(),
                user.names(),
                network::isLost,
                grants.missing(),
                launch.request().getExpectedDenials().stream()
                        .map(entry -> Expectation.of(entry, launch.policy().workspace()))
                        .toList(),
                launch.request().getWithin());
    }

    private static Collected masked(Collected outputs, Secrets secrets) {
        return new Collected(secrets.mask(outputs.files()), outputs.failure());
    }

    private OpenGrants open(ApprovedLaunch launch, LaunchReport report) throws RefusedException {
        steps.requireOutsideOwnFolders(launch.approved());
        OpenGrants grants = new Workspace().open(ScopeGrant.addedTo(launch), launch.policy(), report::changed);
        report.notice(grants.notices());
        report.enforcing(grants.enforced());
        return grants;
    }
}
