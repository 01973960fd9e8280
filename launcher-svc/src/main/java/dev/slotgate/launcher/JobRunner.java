package dev.slotgate.launcher;

import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Result;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostagent.Reporter;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.launcher.live.OutputPublisher;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.sandbox.ApprovedLaunch;
import dev.slotgate.sandbox.EgressService;
import dev.slotgate.sandbox.Explainer;
import dev.slotgate.sandbox.LaunchReport;
import dev.slotgate.sandbox.Session;
import dev.slotgate.sandbox.StepFactory;
import dev.slotgate.sandbox.StepRunner;
import dev.slotgate.sandbox.StepStreams;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Does the work of one launch, preparation or question, on the calling thread. */
public final class JobRunner {
    private final StepCgroups cgroups;
    private final SlotHolders slots;
    private final SandboxHealth health;
    private final StepRunner steps;
    private final Explainer explainer;
    private final OutputPublisher output;
    private final RunningLaunches running;

    public JobRunner(
            Path state,
            Sandbox sandbox,
            OwnFolders hidden,
            EgressService egress,
            OutputPublisher output,
            RunningLaunches running)
            throws IOException {
        StepFactory factory = new StepFactory(hidden);
        this.cgroups = sandbox.cgroups();
        this.slots = new SlotHolders(state.resolve(SlotHolders.FOLDER));
        this.health = new SandboxHealth(sandbox);
        this.steps = new StepRunner(sandbox, factory, egress);
        this.explainer = new Explainer(sandbox, factory, egress);
        this.output = output;
        this.running = running;
    }

    StepCgroups cgroups() {
        return cgroups;
    }

    SlotHolders slots() {
        return slots;
    }

    SandboxHealth health() {
        return health;
    }

    Result.Builder run(Job job, StopSwitch stop, Consumer<Session> onStart)
            throws RefusedException, InterruptedException {
        ApprovedLaunch launch = approved(job);
        LaunchReport report = new Audited(job.report(), onStart);
        try (SlotHolders.Use unused = slots.use(job.policy(), job.approved().getOwner())) {
            return switch (job.kind()) {
                case LAUNCH -> {
                    health.require();
                    yield steps.run(launch, report, streams(job, stop), stop);
                }
                case PREPARE -> steps.prepare(launch, report);
                case EXPLAIN -> explainer.explain(launch, report);
                default -> throw new IllegalStateException("the launcher does not answer " + job.kind());
            };
        }
    }

    Result.Builder runWithin(Session session, Job job, StopSwitch stop) throws RefusedException, InterruptedException {
        LaunchReport report = new Audited(job.report(), unused -> {});
        return job.kind() == Kind.LAUNCH
                ? session.run(approved(job), report, streams(job, stop), stop)
                : explainer.explain(session.launch().joinedBy(approved(job)), report);
    }

    private static ApprovedLaunch approved(Job job) {
        return new ApprovedLaunch(
                job.request(), job.approved(), job.policy(), job.subject(), ApprovedLaunch.Extras.NONE);
    }

    private Function<Secrets, StepStreams> streams(Job job, StopSwitch stop) {
        return secrets -> new HostedStreams(job, secrets, stop, output, running);
    }

    private record Audited(Reporter reporter, Consumer<Session> onStart) implements LaunchReport {
        @Override
        public void running(Session session) {
            onStart.accept(session);
        }

        @Override
        public void changed(ModeChange change) {
            reporter.changed(change);
        }

        @Override
        public void notice(List<Notice> notices) {
            reporter.notice(notices);
        }

        @Override
        public void enforcing(List<EnforcedGrant> grants) {
            reporter.enforcing(grants);
        }

        @Override
        public void denied(List<Denial> denials) {
            reporter.denied(denials);
        }

        @Override
        public void notFound(List<String> paths) {
            reporter.notFound(paths);
        }
    }
}
