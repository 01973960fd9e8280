package dev.slotgate.artifact;

import static java.util.Objects.requireNonNull;

import dev.slotgate.artifact.publishing.Publishing;
import dev.slotgate.artifact.scopes.Scopes;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostagent.Service;
import dev.slotgate.hostagent.scheduling.Capacity;
import dev.slotgate.hostfs.Links;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.policy.Transfer;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Policies;
import dev.slotgate.service.records.Outgoing;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs scope requests and publishes in queues of their own, so that neither the consumer nor a scope waits for an image. */
final class ArtifactService implements Service, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArtifactService.class);
    private static final int PUBLISHERS = 4;
    private static final Capacity WAITING = new Capacity(512, 256);
    private static final long TIDY_MILLIS = 250;

    private final Scopes scopes;
    private final Publishing publishing;
    private final PolicySource policy;
    private final WorkQueue scopeQueue = new WorkQueue("scope", 1, WAITING);
    private final WorkQueue publishQueue = new WorkQueue("publish", PUBLISHERS, WAITING);
    private final ScheduledExecutorService chores =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "slotgate-leases"));

    /** Scopes that lapsed while the service was down are closed before this returns. */
    ArtifactService(Scopes scopes, Publishing publishing, PolicySource policy) {
        this.scopes = scopes;
        this.publishing = publishing;
        this.policy = policy;
        tidy();
        var unused = chores.scheduleWithFixedDelay(this::tidy, TIDY_MILLIS, TIDY_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public boolean answers(Optional<Kind> kind) {
        return kind.filter(Kind::concernsBrowserScopes).isPresent();
    }

    @Override
    public void start(Job job) {
        WorkQueue queue = job.kind() == Kind.PUBLISH ? publishQueue : scopeQueue;
        queue.offer(owner(job), () -> run(job), refusal -> refuse(job, refusal));
    }

    private void run(Job job) {
        try {
            job.requireStillValid();
            job.report().finish(job.kind() == Kind.PUBLISH ? publish(job) : changeScope(job));
        } catch (RefusedException e) {
            refuse(job, e.refusal());
        } catch (RuntimeException | Error e) {
            LOG.error("Request failed inside artifact-svc request={}", Text.printable(job.id()), e);
            job.report().interrupted("artifact-svc failed: " + e);
        }
    }

    private Result.Builder changeScope(Job job) throws RefusedException {
        try {
            BrowserScope scope = job.kind() == Kind.OPEN_SCOPE
                    ? scopes.open(job.request(), job.approved(), job.policy())
                    : scopes.close(job.request(), job.approved(), job.policy());
            return job.subject().result(Status.SUCCEEDED).setScope(scope.event());
        } catch (IOException e) {
            throw Refusal.of(
                            Code.PREPARE_FAILED,
                            String.valueOf(e.getMessage()),
                            "put this right on the host, then send the request with a new id")
                    .exception();
        }
    }

    private Result.Builder publish(Job job) throws RefusedException {
        Artifact artifact = publishing.publish(job.request(), job.approved(), job.policy(), new ReportedProgress(job));
        ArtifactEvent event = ArtifactEvent.newBuilder()
                .setRequestId(job.id())
                .setTime(Instant.now())
                .setHost(requireNonNull(job.subject().host()))
                .setUser(owner(job))
                .setConnection(requireNonNull(job.request().getConnection()))
                .setLabels(job.request().getLabels())
                .setArtifact(artifact)
                .build();
        job.report().announce(Outgoing.of(Topic.ARTIFACTS, job.id(), event));
        return job.subject().result(Status.SUCCEEDED).setArtifact(artifact);
    }

    @Override
    public Refusal describe(Request request, Approved approved, Refusal refusal) {
        return Policies.lastGood(policy.current())
                .map(known -> namingBothEnds(request, approved, known, refusal))
                .orElse(refusal);
    }

    private static void refuse(Job job, Refusal refusal) {
        job.report().refuse(namingBothEnds(job.request(), job.approved(), job.policy(), refusal));
    }

    private static Refusal namingBothEnds(Request request, Approved approved, Policy policy, Refusal refusal) {
        return Keyword.of(Kind.class, request.getKind()) == Kind.PUBLISH
                ? Transfer.of(request, policy, requireNonNull(approved.getOwner()))
                        .naming(refusal, Links::follow)
                : refusal;
    }

    private static String owner(Job job) {
        return requireNonNull(job.approved().getOwner());
    }

    /** An exception would end the schedule, and no lease would expire again. */
    private void tidy() {
        try {
            scopes.tidy(Policies.lastGood(policy.current()).map(Policy::scopeRoot));
        } catch (RuntimeException | Error e) {
            LOG.error("Tidying the scopes failed", e);
        }
    }

    /** Scopes stay open: their leases outlast the process. */
    @Override
    public void close() {
        chores.shutdown();
        scopeQueue.close();
        publishQueue.close();
    }
}
