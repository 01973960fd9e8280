package dev.slotgate.launcher.launching;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.output.Capture;
import dev.slotgate.launcher.output.LiveOutput;
import dev.slotgate.launcher.outputs.Collected;
import dev.slotgate.launcher.outputs.DeclaredOutputs;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.launcher.sandbox.FailedCall;
import dev.slotgate.launcher.sandbox.Guard;
import dev.slotgate.launcher.sandbox.Keyboard;
import dev.slotgate.launcher.sandbox.RunningStep;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.StepListener;
import dev.slotgate.launcher.sandbox.Stream;
import dev.slotgate.launcher.secrets.Secrets;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.launcher.terminals.Terminal;
import dev.slotgate.launcher.tracing.DenialLog;
import dev.slotgate.launcher.tracing.Scene;
import dev.slotgate.launcher.workspace.OpenGrants;
import dev.slotgate.launcher.workspace.Workspace;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.schemas.RefusedException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Carries out approved launches and preparations. Each call blocks until its work is done. */
public final class Launches {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Workspace workspace = new Workspace();
    private final Sandbox sandbox;
    private final SandboxHealth health;
    private final LiveOutput liveOutput;
    private final Steps steps;
    private final RunningLaunches runningLaunches;

    public Launches(
            Sandbox sandbox,
            SandboxHealth health,
            LiveOutput liveOutput,
            Steps steps,
            RunningLaunches runningLaunches) {
        this.sandbox = sandbox;
        this.health = health;
        this.liveOutput = liveOutput;
        this.steps = steps;
        this.runningLaunches = runningLaunches;
    }

    public Result.Builder prepare(Job job) throws RefusedException {
        try (OpenGrants unused = open(job)) {
            return job.subject().result(Status.SUCCEEDED);
        }
    }

    public Result.Builder launch(Job job, StopSwitch stop) throws RefusedException, InterruptedException {
        health.require();
        Secrets secrets = Secrets.of(job);
        try (OpenGrants grants = open(job);
                Capture capture = new Capture(liveOutput.open(job.id()), secrets)) {
            DeclaredOutputs outputs =
                    DeclaredOutputs.expect(grants, job.request().getOutputs());
            Step step = steps.of(job, grants, secrets);
            DenialLog denials = new DenialLog(Scene.of(job, step), job.subject(), secrets, job.report()::denied);
            try (RunningLaunches.Entry listed = runningLaunches.add(job, secrets)) {
                Optional<Terminal> terminal = listed.terminal();
                Keyboard keyboard = terminal.map(Terminal::keyboard).orElse(null);
                RunningStep running = sandbox.start(step, keyboard, new Watch(job, capture, terminal, denials));
                job.report().notice(LimitReports.notices(job.request(), step, running));
                Exit exit = supervise(running, job, grants, stop);
                denials.flush();
                job.report().notFound(denials.notFound());
                Collected collected = masked(outputs.collect(), secrets);
                Result.Builder result = capture.addTo(new Outcome(
                                job,
                                exit,
                                stop.reason(),
                                running.brokenGuard().map(Guard::breach),
                                grants.notices(),
                                denials,
                                collected)
                        .result());
                terminal.ifPresent(ended -> ended.finish(result));
                return result;
            }
        }
    }

    public void workAhead() {
        sandbox.workAhead();
    }

    private static Collected masked(Collected outputs, Secrets secrets) {
        return new Collected(secrets.mask(outputs.files()), outputs.failure());
    }

    private record Watch(Job job, Capture capture, Optional<Terminal> terminal, DenialLog denials)
            implements StepListener {
        @Override
        public void aboutToStart() {
            job.awaitDurableClaim();
        }

        @Override
        public void output(Stream stream, byte[] bytes) {
            terminal.ifPresentOrElse(screen -> screen.output(bytes), () -> capture.output(stream, bytes));
        }

        @Override
        public void failed(List<FailedCall> calls) {
            denials.record(calls);
        }
    }

    private OpenGrants open(Job job) throws RefusedException {
        steps.requireOutsideOwnFolders(job.approved());
        OpenGrants grants = workspace.open(ScopeGrant.addedTo(job), job.policy(), job.report()::changed);
        job.report().notice(grants.notices());
        job.report().enforcing(grants.enforced());
        return grants;
    }

    /** Waits for the step, and ends it early at its timeout or with its browser scope. */
    private static Exit supervise(RunningStep running, Job job, OpenGrants grants, StopSwitch stop)
            throws InterruptedException {
        stop.connect(running);
        Optional<BrowserScope> scope = ScopeGrant.of(job);
        Duration timeout = LaunchSettings.of(job.request()).timeout().orElse(ChronoUnit.FOREVER.getDuration());
        long began = System.nanoTime();
        Duration left = timeout;
        while (stop.reason().isEmpty()
                && running.await(scope.isPresent() && left.compareTo(POLL) > 0 ? POLL : left)
                        .isEmpty()) {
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
