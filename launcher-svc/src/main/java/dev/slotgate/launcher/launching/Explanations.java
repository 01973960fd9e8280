package dev.slotgate.launcher.launching;

import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.launcher.sandbox.FailedCall;
import dev.slotgate.launcher.sandbox.RunningStep;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.StepListener;
import dev.slotgate.launcher.sandbox.Stream;
import dev.slotgate.launcher.secrets.Secrets;
import dev.slotgate.launcher.tracing.DenialLog;
import dev.slotgate.launcher.tracing.Foresight;
import dev.slotgate.launcher.tracing.Scene;
import dev.slotgate.launcher.workspace.OpenGrants;
import dev.slotgate.launcher.workspace.Workspace;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers {@code explain} by making the call in the sandbox that a launch would get. It changes nothing. */
public final class Explanations {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Workspace workspace = new Workspace();
    private final Sandbox sandbox;
    private final Steps steps;

    public Explanations(Sandbox sandbox, Steps steps) {
        this.sandbox = sandbox;
        this.steps = steps;
    }

    public Result.Builder explain(Job job) throws RefusedException, InterruptedException {
        steps.requireOutsideOwnFolders(job.approved());
        String written = requireNonNull(job.request().getPath());
        AbsolutePath path = job.policy().workspace().resolve(written);
        Access access = Keyword.of(Access.class, requireNonNull(job.request().getAccess()));
        try (OpenGrants grants = workspace.openUnchanged(ScopeGrant.addedTo(job), job.policy())) {
            job.report().notice(grants.notices());
            job.report().enforcing(grants.enforced());
            Step step = steps.question(job, grants);
            Scene scene = Scene.of(job, step);
            List<FailedCall> calls = foresee(job, scene, grants, ask(step, path, access));
            // Nothing was denied to anybody, so the denial goes to whoever asked and not to the audit trail.
            List<Denial> answer = new ArrayList<>();
            DenialLog log = new DenialLog(scene, job.subject(), Secrets.NONE, answer::addAll);
            log.record(calls);
            if (!log.notFound().isEmpty()) {
                job.report().notice(List.of(NoticeCode.NOT_FOUND.notice(path + " does not exist", path)));
            }
            return job.subject()
                    .result(Status.SUCCEEDED)
                    .setTrace(TraceMode.FULL.word())
                    .setDenials(answer.stream()
                            .map(denial -> Denial.newBuilder(denial)
                                    .setPath(written)
                                    .setProgram(null)
                                    .build())
                            .toList());
        }
    }

    private List<FailedCall> ask(Step step, AbsolutePath path, Access access)
            throws RefusedException, InterruptedException {
        List<FailedCall> failed = new CopyOnWriteArrayList<>();
        RunningStep question = sandbox.ask(step, path, access, new StepListener() {
            @Override
            public void output(Stream stream, byte[] bytes) {}

            @Override
            public void failed(List<FailedCall> calls) {
                failed.addAll(calls);
            }
        });
        Optional<Exit> exit = question.await(PATIENCE);
        if (!(exit.orElse(null) instanceof Exit.Exited)) {
            question.terminate();
            throw unanswered(path, exit.map(Exit::toString).orElse("the call did not return"));
        }
        return failed;
    }

    private static List<FailedCall> foresee(Job job, Scene scene, OpenGrants grants, List<FailedCall> now)
            throws RefusedException {
        Foresight foresight = new Foresight(scene, grants.pending(), grants.wantedRead(), grants.wantedWrite());
        List<FailedCall> then = new ArrayList<>();
        for (FailedCall call : now) {
            AbsolutePath folder = foresight.pendingFor(call).orElse(null);
            if (folder == null) {
                then.add(call);
                continue;
            }
            String note = "a launch would first create or repair " + folder + ", and this answer allows for that";
            job.report().notice(List.of(NoticeCode.PREPARATION_PENDING.notice(note, folder)));
            try {
                foresight.afterPreparation(call).ifPresent(then::add);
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
