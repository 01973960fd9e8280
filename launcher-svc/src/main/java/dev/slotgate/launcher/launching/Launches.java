package dev.slotgate.launcher.launching;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.output.Capture;
import dev.slotgate.launcher.output.LiveOutput;
import dev.slotgate.launcher.outputs.DeclaredOutputs;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.launcher.sandbox.FailedCall;
import dev.slotgate.launcher.sandbox.RunningStep;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.StepListener;
import dev.slotgate.launcher.sandbox.Stream;
import dev.slotgate.launcher.tracing.DenialLog;
import dev.slotgate.launcher.tracing.Scene;
import dev.slotgate.launcher.workspace.OpenGrants;
import dev.slotgate.launcher.workspace.Workspace;
import dev.slotgate.policy.LaunchSettings;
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

    public Launches(Sandbox sandbox, SandboxHealth health, LiveOutput liveOutput, Steps steps) {
        this.sandbox = sandbox;
        this.health = health;
        this.liveOutput = liveOutput;
        this.steps = steps;
    }

    public Result.Builder prepare(Job job) throws RefusedException {
        try (OpenGrants unused = open(job)) {
            return job.subject().result(Status.SUCCEEDED);
        }
    }

    public Result.Builder launch(Job job, StopSwitch stop) throws RefusedException, InterruptedException {
        Steps.requireSupported(job.request());
        health.require();
        Optional<StopSwitch.Reason> stopped = stop.reason();
        if (stopped.isPresent()) {
            return Outcome.neverStarted(job, stopped.get());
        }
        try (OpenGrants grants = open(job);
                Capture capture = new Capture(liveOutput.open(job.id()))) {
            DeclaredOutputs outputs =
                    DeclaredOutputs.expect(grants, job.request().getOutputs());
            Step step = steps.of(job, grants);
            DenialLog denials = new DenialLog(Scene.of(job, step), job.subject(), job.report()::denied);
            Exit exit = run(step, new Watch(capture, denials), LaunchSettings.of(job.request()), stop);
            denials.flush();
            job.report().notFound(denials.notFound());
            return capture.addTo(
                    new Outcome(job, exit, stop.reason(), grants.notices(), denials, outputs.collect()).result());
        }
    }

    private record Watch(Capture capture, DenialLog denials) implements StepListener {
        @Override
        public void output(Stream stream, byte[] bytes) {
            capture.output(stream, bytes);
        }

        @Override
        public void failed(List<FailedCall> calls) {
            denials.record(calls);
        }
    }

    private OpenGrants open(Job job) throws RefusedException {
        steps.requireOutsideOwnFolders(job.approved());
        OpenGrants grants = workspace.open(job.approved(), job.policy(), job.report()::changed);
        job.report().notice(grants.notices());
        job.report().enforcing(grants.enforced());
        return grants;
    }

    private Exit run(Step step, StepListener listener, LaunchSettings settings, StopSwitch stop)
            throws RefusedException, InterruptedException {
        RunningStep running = sandbox.start(step, listener);
        stop.connect(running);
        Optional<Duration> timeout = settings.timeout();
        if (timeout.isPresent() && running.await(timeout.get()).isEmpty()) {
            stop.trip(StopSwitch.Reason.TIMEOUT);
        }
        return running.await();
    }
}
