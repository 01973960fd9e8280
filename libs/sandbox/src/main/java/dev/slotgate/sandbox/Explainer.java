package dev.slotgate.sandbox;

import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.denials.DenialContext;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.denials.PreparationForecast;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.grants.Workspace;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.mounts.EffectiveAccess;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers {@code explain} by making the call in the sandbox that a launch would get. It changes nothing. */
public final class Explainer {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Workspace workspace = new Workspace();
    private final Sandbox sandbox;
    private final StepFactory steps;
    private final EgressService egress;

    public Explainer(Sandbox sandbox, StepFactory steps, EgressService egress) {
        this.egress = egress;
        this.sandbox = sandbox;
        this.steps = steps;
    }

    public Result.Builder explain(ApprovedLaunch launch, LaunchReport report)
            throws RefusedException, InterruptedException {
        sandbox.cgroups()
                .requireEnforceable(
                        launch.limits(), launch.approved().getAccount().getUid());
        steps.requireOutsideOwnFolders(launch.approved());
        String destination = launch.request().getDestination();
        // Nothing was denied to anybody, so the denial goes to whoever asked and not to the audit trail.
        List<Denial> answer = new ArrayList<>();
        try (OpenGrants grants = workspace.openUnchanged(ScopeGrant.addedTo(launch), launch.policy());
                StepNetwork network = StepNetwork.open(launch, Secrets.NONE, egress)) {
            report.notice(grants.notices());
            report.enforcing(grants.enforced());
            DenialContext context = StepRunner.context(
                    launch, grants, new EffectiveAccess(steps.forProbe(launch, grants)), network, network.first());
            DenialLog log = new DenialLog(context, launch.subject(), Secrets.NONE, answer::addAll);
            if (destination == null) {
                explainPath(launch, report, context, grants, log);
                log.finish(true);
            } else if (LaunchSettings.of(launch.request()).network() != Network.HOST) {
                network.explain(EgressDestination.parse(destination), log);
                report.notice(network.first().notices());
            }
        }
        return launch.subject()
                .result(Status.SUCCEEDED)
                .setTrace(TraceMode.FULL.word())
                .setDenials(answer.stream()
                        .map(denial -> Denial.newBuilder(denial)
                                .setPath(launch.request().getPath())
                                .setProgram(null)
                                .build())
                        .toList());
    }

    private void explainPath(
            ApprovedLaunch launch, LaunchReport report, DenialContext context, OpenGrants grants, DenialLog log)
            throws RefusedException, InterruptedException {
        AbsolutePath path = launch.policy()
                .workspace()
                .resolve(requireNonNull(launch.request().getPath()));
        Access access = Keyword.of(Access.class, requireNonNull(launch.request().getAccess()));
        log.record(foresee(report, context, grants, ask(context.step(), path, access)));
        if (!log.notFound().isEmpty()) {
            report.notice(List.of(NoticeCode.NOT_FOUND.notice(path + " does not exist", path)));
        }
    }

    private List<FailedCall> ask(Step step, AbsolutePath path, Access access)
            throws RefusedException, InterruptedException {
        List<FailedCall> failed = new CopyOnWriteArrayList<>();
        RunningStep probe = sandbox.ask(step, path, access, new StepListener() {
            @Override
            public void output(StandardStream stream, byte[] bytes) {}

            @Override
            public void failed(List<FailedCall> calls) {
                failed.addAll(calls);
            }
        });
        Optional<Exit> exit = probe.await(TIMEOUT);
        if (!(exit.orElse(null) instanceof Exit.Exited)) {
            probe.terminate();
            throw unanswered(path, exit.map(Exit::toString).orElse("the call did not return"));
        }
        return failed;
    }

    private static List<FailedCall> foresee(
            LaunchReport report, DenialContext context, OpenGrants grants, List<FailedCall> now)
            throws RefusedException {
        PreparationForecast forecast =
                new PreparationForecast(context, grants.pending(), grants.wantedRead(), grants.wantedWrite());
        List<FailedCall> then = new ArrayList<>();
        for (FailedCall call : now) {
            AbsolutePath folder = forecast.pendingFor(call).orElse(null);
            if (folder == null) {
                then.add(call);
                continue;
            }
            String note = "a launch would first create or repair " + folder + ", and this answer allows for that";
            report.notice(List.of(NoticeCode.PREPARATION_PENDING.notice(note, folder)));
            try {
                forecast.afterPreparation(call).ifPresent(then::add);
            } catch (IOException e) {
                throw unanswered(folder, String.valueOf(e.getMessage()));
            }
        }
        return then;
    }

    private static RefusedException unanswered(AbsolutePath path, String cause) {
        return Refusal.of(Code.SANDBOX_UNAVAILABLE, "no answer about " + path + ": " + cause, "ask again")
                .exception();
    }
}
