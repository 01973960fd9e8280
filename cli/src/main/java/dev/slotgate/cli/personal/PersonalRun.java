package dev.slotgate.cli.personal;

import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.UnprivilegedProcess;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.sandbox.ApprovedLaunch;
import dev.slotgate.sandbox.EgressService;
import dev.slotgate.sandbox.LaunchReport;
import dev.slotgate.sandbox.StepFactory;
import dev.slotgate.sandbox.StepRunner;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.helper.ScratchFolder;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One launch as the caller, judged by the same rules and run by the same sandbox as on a host. Nothing is stored. */
public final class PersonalRun {
    private final PersonalGrants grants;
    private final Caller caller = Caller.person();
    private final PersonalEgress.Settings egress;
    private final SlotgateHome home;
    private final ResultPrinter err;

    public PersonalRun(PersonalEgress.Settings egress, SlotgateHome home, ResultPrinter err) {
        this.egress = egress;
        this.grants = PersonalGrants.of(egress.request(), Path.of("").toAbsolutePath());
        this.home = home;
        this.err = err;
    }

    public PersonalGrants grants() {
        return grants;
    }

    public Result run(CallerStreams streams, StopSwitch stop) throws IOException, InterruptedException {
        grants.createMissingFolders(caller);
        try (ScratchFolder scratch = ScratchFolder.create(home.folder());
                UnprivilegedProcess proxy = egress.request().getEgress().isEmpty()
                        ? null
                        : UnprivilegedProcess.start(scratch.folder(), false);
                Sandbox sandbox = Sandbox.in(scratch.folder(), cgroups())) {
            OwnFolders hidden = OwnFolders.of(List.of(home.folder()));
            Surroundings around = Surroundings.of(grants, caller, System.getenv());
            Request request = around.addTo(grants);
            Policy policy = Policy.personal(caller.uid(), caller.gid(), caller.groups(), grants.rootsOf(request))
                    .withEgress(egress.policy());
            grants.print(err);
            around.print(err);
            request.getEgress().forEach(destination -> err.fact("egress", destination));
            egress.variables().keySet().forEach(name -> err.fact("bound", name));

            Subject subject = new Subject(
                    request.getId(),
                    request.getId(),
                    request.getKind(),
                    Policy.LOCAL_HOST,
                    null,
                    "app",
                    request.getLabels());
            Verdict verdict = Rules.decide(request, policy);
            if (verdict instanceof Verdict.Refuse refuse) {
                return subject.refused(Stage.ADMISSION, refuse.refusal()).build();
            }
            Approved approved = ((Verdict.Allow) verdict).approved();
            Notices report = new Notices(new ArrayList<>(approved.getNotices()), new ArrayList<>());
            Result.Builder result;
            if (proxy != null) {
                proxy.awaitStart();
            }
            EgressService service = new EgressService(
                    Optional.of(UnprivilegedProcess.egressFolder(scratch.folder())),
                    () -> new PolicyState.Loaded(policy));
            try {
                result = new StepRunner(sandbox, new StepFactory(hidden), service)
                        .run(
                                new ApprovedLaunch(
                                        request,
                                        approved,
                                        policy,
                                        subject,
                                        new ApprovedLaunch.Extras(
                                                around.visible(),
                                                grants.links(),
                                                around.gitSettings(),
                                                egress.variables())),
                                report,
                                // At once, so that not even kill -9 leaves it behind.
                                secrets -> streams.whenStarted(scratch::close),
                                stop);
            } catch (RefusedException e) {
                result = subject.refused(Stage.HOST, e.refusal());
            }
            return result.setNotices(report.notices())
                    .setChanges(report.changes())
                    .build();
        }
    }

    /** Claiming one takes a call to systemd, which a run without limits can do without. It has no services to keep memory for. */
    private StepCgroups cgroups() {
        return egress.request().getLimits() == null ? StepCgroups.NONE : StepCgroups.claim(OptionalLong.of(0));
    }

    /** There is no audit trail, so only what belongs in the result is kept. */
    private record Notices(List<Notice> notices, List<ModeChange> changes) implements LaunchReport {
        @Override
        public void changed(ModeChange change) {
            changes.add(change);
        }

        @Override
        public void notice(List<Notice> more) {
            notices.addAll(more);
        }

        @Override
        public void enforcing(List<EnforcedGrant> grants) {}

        @Override
        public void denied(List<Denial> denials) {}

        @Override
        public void notFound(List<String> paths) {}
    }
}
