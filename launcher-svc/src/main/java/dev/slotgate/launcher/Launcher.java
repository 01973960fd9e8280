package dev.slotgate.launcher;

import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostagent.Service;
import dev.slotgate.launcher.launching.Explanations;
import dev.slotgate.launcher.launching.Launches;
import dev.slotgate.launcher.launching.StopSwitch;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each job on a thread of its own, so that the consumer never waits for one, and sees that each gets a result. */
final class Launcher implements Service, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);
    private static final Duration STOPPING = Duration.ofSeconds(10);

    private record Active(Job job, StopSwitch stop) {}

    private final Launches launches;
    private final Explanations explanations;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "slotgate-launch"));
    private final Map<String, Active> active = new ConcurrentHashMap<>();

    Launcher(Launches launches, Explanations explanations) {
        this.explanations = explanations;
        this.launches = launches;
    }

    @Override
    public boolean answers(Optional<Kind> kind) {
        return kind.filter(Kind::concernsBrowserScopes).isEmpty();
    }

    @Override
    public synchronized void start(Job job) {
        if (threads.isShutdown()) {
            job.report().refuse(Refusal.of(Code.BUSY, "the launcher is stopping", "send the request again"));
            return;
        }
        Active entry = new Active(job, new StopSwitch());
        active.put(job.id(), entry);
        threads.execute(() -> run(entry));
    }

    private void run(Active entry) {
        Job job = entry.job();
        try {
            switch (job.kind()) {
                case LAUNCH -> job.report().finish(launches.launch(job, entry.stop()));
                case PREPARE -> job.report().finish(launches.prepare(job));
                case EXPLAIN -> job.report().finish(explanations.explain(job));
                case CANCEL -> cancel(job);
                default ->
                    throw Refusal.of(
                                    Code.UNSUPPORTED,
                                    "this host cannot carry out " + job.kind().word() + " requests",
                                    "upgrade the host's services")
                            .exception();
            }
        } catch (RefusedException e) {
            job.report().refuse(e.refusal());
        } catch (InterruptedException | RuntimeException | Error e) {
            LOG.error("Request failed inside the launcher request={}", Text.printable(job.id()), e);
            entry.stop().trip(StopSwitch.Reason.SHUTDOWN);
            job.report().interrupted("the launcher failed: " + e);
        } finally {
            active.remove(job.id(), entry);
        }
    }

    private void cancel(Job job) throws RefusedException {
        Active target = active.get(Objects.requireNonNull(job.request().getTarget()));
        if (target == null
                || target.job().kind() != Kind.LAUNCH
                || !Objects.equals(
                        target.job().approved().getOwner(), job.approved().getOwner())) {
            throw Refusal.of(
                            Code.UNKNOWN_TARGET,
                            "this owner has no running launch \""
                                    + job.request().getTarget() + "\"",
                            "name the launch's own user and host")
                    .exception();
        }
        target.stop().trip(StopSwitch.Reason.CANCEL);
        job.report().finish(job.subject().result(Status.SUCCEEDED));
    }

    /** Ends what is running, and waits for the results to reach the ledger. */
    @Override
    public void close() {
        synchronized (this) {
            threads.shutdown();
        }
        active.values().forEach(entry -> entry.stop().trip(StopSwitch.Reason.SHUTDOWN));
        try {
            if (!threads.awaitTermination(STOPPING.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Stopping with requests unfinished count={}", active.size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
