package dev.slotgate.launcher;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostagent.Service;
import dev.slotgate.hostagent.scheduling.Capacity;
import dev.slotgate.hostagent.scheduling.Scheduler;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.sandbox.Session;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.limits.MemoryPool;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Meters;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees that each job gets one result, and that the consumer never waits for one. Launches have a queue. The commands
 * within them and the brief requests have one each, so that they never wait behind a launch, and a cancel has none.
 */
public final class Launcher implements Service, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);
    private static final Capacity BRIEF_RUNNING = new Capacity(16, 8);
    private static final Duration CHORES = Duration.ofMillis(500);
    private static final Duration LAST_WORDS = Duration.ofSeconds(8);

    private record Task(Job job, StopSwitch stop, Optional<Targets.Claim> target) {
        boolean hasTarget(Targets.State state) {
            return target.filter(claim -> claim.state() == state).isPresent();
        }

        boolean hasLostTarget() {
            return hasTarget(Targets.State.ENDED) || hasTarget(Targets.State.UNKNOWN);
        }

        String owner() {
            return requireNonNullElse(job.approved().getOwner(), "");
        }
    }

    private record MemoryBudget(Optional<MemoryPool> pool) implements Scheduler.Budget<Task> {
        @Override
        public boolean tryTake(Task task) {
            return pool.map(memory -> memory.tryTake(cap(task))).orElse(true);
        }

        @Override
        public boolean fitsWithout(Task task, List<Task> others) {
            return pool.map(memory -> memory.fitsWithout(
                            cap(task), others.stream().map(MemoryBudget::cap).toList()))
                    .orElse(true);
        }

        @Override
        public void giveBack(Task task) {
            pool.ifPresent(memory -> memory.giveBack(cap(task)));
        }

        private static long cap(Task task) {
            return StepLimits.of(LaunchSettings.limits(
                            task.job().request(), task.job().approved()))
                    .memoryBytes();
        }
    }

    private record RunningTarget() implements Scheduler.Budget<Task> {
        @Override
        public boolean isReady(Task task) {
            return task.hasTarget(Targets.State.RUNNING);
        }
    }

    private final PolicySource policy;
    private final JobRunner runner;
    private final Duration drain;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "slotgate-launch"));
    private final ScheduledExecutorService chores = Executors.newSingleThreadScheduledExecutor();
    private final Scheduler<Task> launchQueue;
    private final Scheduler<Task> commandQueue;
    private final Scheduler<Task> briefQueue;
    private final Targets targets = new Targets();
    private final Map<String, Task> unfinished = new ConcurrentHashMap<>();

    public Launcher(Capacity running, Capacity queued, Duration drain, PolicySource policy, JobRunner runner) {
        this.policy = policy;
        this.runner = runner;
        this.drain = drain;
        this.launchQueue = new Scheduler<>(
                running, queued, new MemoryBudget(runner.cgroups().pool()), Task::owner, this::run, threads);
        // Even a host that queues no launch lets a command wait for one that is starting.
        Capacity waiting = new Capacity(
                Math.max(queued.perHost(), running.perHost()), Math.max(queued.perOwner(), running.perOwner()));
        this.commandQueue = new Scheduler<>(running, waiting, new RunningTarget(), Task::owner, this::run, threads);
        this.briefQueue = new Scheduler<>(BRIEF_RUNNING, queued, Task::owner, this::run, threads);
        Meters.launches(
                () -> launchQueue.running() + commandQueue.running(),
                () -> launchQueue.queued() + commandQueue.queued());
        runner.cgroups().pool().ifPresent(pool -> Meters.stepMemory(pool::size, pool::setAside));
        keepUp();
        var unused = chores.scheduleWithFixedDelay(
                this::keepUp, CHORES.toMillis(), CHORES.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Answers what has expired in a queue, starts what memory now allows, and hands over the slots that the policy has reassigned. */
    private void keepUp() {
        withdraw(task -> task.job().isExpired()).forEach(this::run);
        launchQueue.startWhatFits();
        followTargets();
        if (policy.current() instanceof PolicyState.Loaded loaded) {
            runner.slots().follow(loaded.policy());
        }
    }

    /** Answers the commands whose targets are gone, and starts those whose targets run. */
    private void followTargets() {
        commandQueue.withdraw(Task::hasLostTarget).forEach(this::run);
        commandQueue.startWhatFits();
    }

    @Override
    public void describe(Heartbeat.Builder beat) {
        beat.setLimits(runner.cgroups().support());
        runner.health().fault(Topic.HEARTBEAT_INTERVAL).map(Refusal::message).ifPresent(beat::setFault);
    }

    @Override
    public boolean answers(Optional<Kind> kind) {
        return kind.filter(Kind::concernsBrowserScopes).isEmpty();
    }

    @Override
    public synchronized void start(Job job) {
        Task task = new Task(
                job,
                new StopSwitch(),
                Optional.ofNullable(job.request().getWithin()).map(id -> targets.claim(job, id)));
        unfinished.put(job.id(), task);
        boolean isTarget = job.kind() == Kind.LAUNCH && task.target().isEmpty();
        if (isTarget) {
            targets.arrived(job);
            followTargets();
        }
        if (job.kind() == Kind.LAUNCH && job.wasCancelledOnItsWay()) {
            endUnstarted(task, StopSwitch.Reason.CANCEL);
        } else if (job.kind() == Kind.CANCEL || task.hasLostTarget()) {
            run(task);
        } else if (threads.isShutdown()) {
            endUnstarted(task, StopSwitch.Reason.SHUTDOWN);
        } else if (!(isTarget ? launchQueue : task.target().isPresent() ? commandQueue : briefQueue).offer(task)) {
            unfinished.remove(job.id());
            targets.ended(job.id());
            job.report()
                    .refuse(Refusal.of(
                            Code.BUSY,
                            "the host's queue, or this owner's share of it, is full",
                            "send the request again when some of the others have finished"));
        }
    }

    private void run(Task task) {
        Job job = task.job();
        try {
            job.report().finish(carryOutAndRelease(task));
        } catch (RefusedException e) {
            job.report().refuse(e.refusal());
        } catch (InterruptedException | RuntimeException | Error e) {
            LOG.error("Request failed inside the launcher request={}", Text.printable(job.id()), e);
            task.stop().trip(StopSwitch.Reason.SHUTDOWN);
            job.report().interrupted("the launcher failed: " + e);
        } finally {
            unfinished.remove(job.id(), task);
        }
    }

    private Result.Builder carryOutAndRelease(Task task) throws RefusedException, InterruptedException {
        try {
            return carryOut(task);
        } finally {
            if (targets.ended(task.job().id())) {
                followTargets();
            }
        }
    }

    private Result.Builder carryOut(Task task) throws RefusedException, InterruptedException {
        Job job = task.job();
        Optional<StopSwitch.Reason> stopped = task.stop().reason();
        if (stopped.isPresent()) {
            return neverStarted(job, stopped.get());
        }
        job.requireStillValid();
        if (job.kind() == Kind.CANCEL) {
            return cancel(task);
        }
        if (task.target().isPresent()) {
            Optional<Session> session = task.target().get().session();
            return session.isPresent()
                    ? runner.runWithin(session.get(), job, task.stop())
                    : Session.tooLate(job.subject());
        }
        return runner.run(job, task.stop(), session -> {
            targets.started(job.id(), session);
            followTargets();
        });
    }

    private static Result.Builder neverStarted(Job job, StopSwitch.Reason reason) throws RefusedException {
        if (reason == StopSwitch.Reason.SHUTDOWN) {
            throw Refusal.of(Code.BUSY, "the launcher is stopping", "send the request again")
                    .exception();
        }
        return job.subject()
                .result(Status.CANCELLED)
                .setCode(Code.CANCELLED.name())
                .setMessage("the launch was cancelled before it started");
    }

    /** Runs on the consumer's thread, so no launch can arrive between looking for the target and marking its id. */
    private Result.Builder cancel(Task cancel) throws RefusedException {
        String id = requireNonNull(cancel.job().request().getTarget());
        Task target = unfinished.get(id);
        if (target != null
                && target.job().kind() == Kind.LAUNCH
                && target.owner().equals(cancel.owner())) {
            target.stop().trip(StopSwitch.Reason.CANCEL);
            withdraw(target::equals).forEach(this::run);
        } else if (!cancel.job().cancelOnItsWay(id)) {
            throw Refusal.of(
                            Code.UNKNOWN_TARGET,
                            "\"" + id + "\" is not an unfinished launch of this owner",
                            "name the launch's own user and host; if it has finished, there is nothing to do")
                    .exception();
        }
        return cancel.job().subject().result(Status.SUCCEEDED);
    }

    private void endUnstarted(Task task, StopSwitch.Reason reason) {
        task.stop().trip(reason);
        run(task);
    }

    private List<Task> withdraw(Predicate<Task> which) {
        return Stream.of(commandQueue, launchQueue, briefQueue)
                .flatMap(queue -> queue.withdraw(which).stream())
                .toList();
    }

    /** Refuses what has not started, lets the rest drain, then ends it and waits for its results to be stored. */
    @Override
    public void close() {
        chores.shutdown();
        synchronized (this) {
            withdraw(task -> true).forEach(task -> endUnstarted(task, StopSwitch.Reason.SHUTDOWN));
            threads.shutdown();
        }
        try {
            if (launchQueue.running() > 0) {
                LOG.info("Draining running={} seconds={}", launchQueue.running(), drain.toSeconds());
            }
            if (!threads.awaitTermination(drain.toSeconds(), TimeUnit.SECONDS)) {
                // Commands first, or the ends of their launches would cancel them.
                unfinished.values().stream()
                        .sorted(Comparator.comparing(task -> task.target().isEmpty()))
                        .forEach(task -> task.stop().trip(StopSwitch.Reason.SHUTDOWN));
            }
            if (!threads.awaitTermination(LAST_WORDS.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Stopping with requests unfinished count={}", unfinished.size());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
