package dev.slotgate.launcher.launching;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.output.Capture;
import dev.slotgate.launcher.output.LiveOutput;
import dev.slotgate.launcher.outputs.DeclaredOutputs;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.launcher.sandbox.RunningStep;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.workspace.OpenGrants;
import dev.slotgate.launcher.workspace.Workspace;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Carries out approved launches and preparations. Each call blocks until its work is done. */
public final class Launches {
    private final Workspace workspace = new Workspace();
    private final Sandbox sandbox;
    private final SandboxHealth health;
    private final LiveOutput liveOutput;
    private final Steps steps;

    /** No step sees {@code ownFolders}, which hold Slotgate's keys and state. */
    public Launches(Sandbox sandbox, SandboxHealth health, LiveOutput liveOutput, List<AbsolutePath> ownFolders) {
        this.sandbox = sandbox;
        this.health = health;
        this.liveOutput = liveOutput;
        this.steps = new Steps(ownFolders);
    }

    public Result.Builder prepare(Job job) throws RefusedException {
        try (OpenGrants unused = open(job)) {
            return job.subject().result(Status.SUCCEEDED);
        }
    }

    public Result.Builder launch(Job job, StopSwitch stop) throws RefusedException, InterruptedException {
        Steps.requireSupported(job.request());
        health.require();
        try (OpenGrants grants = open(job);
                Capture capture = new Capture(liveOutput.open(job.id()))) {
            DeclaredOutputs outputs = DeclaredOutputs.expect(grants, job.request().getOutputs());
            Exit exit = run(steps.of(job, grants), capture, LaunchSettings.of(job.request()), stop);
            return capture.addTo(Outcome.of(job, exit, stop.reason(), outputs.collect()));
        }
    }

    private OpenGrants open(Job job) throws RefusedException {
        OpenGrants grants = workspace.open(job.approved(), job.policy(), job.report()::changed);
        job.report().notice(grants.notices());
        job.report().enforcing(grants.enforced());
        return grants;
    }

    private Exit run(Step step, Capture capture, LaunchSettings settings, StopSwitch stop)
            throws RefusedException, InterruptedException {
        RunningStep running = sandbox.start(step, capture);
        stop.connect(running);
        Optional<Duration> timeout = settings.timeout();
        if (timeout.isPresent() && running.await(timeout.get()).isEmpty()) {
            stop.trip(StopSwitch.Reason.TIMEOUT);
        }
        return running.await();
    }
}
