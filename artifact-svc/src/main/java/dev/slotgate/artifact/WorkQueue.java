package dev.slotgate.artifact;

import dev.slotgate.hostagent.scheduling.Capacity;
import dev.slotgate.hostagent.scheduling.Scheduler;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A few threads behind a queue that owners share. Each piece of work is either run or turned away as {@code BUSY}. */
final class WorkQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
    private static final Duration STOPPING = Duration.ofSeconds(10);
    private static final Refusal STOPPED = Refusal.of(Code.BUSY, "artifact-svc is stopping", "send the request again");

    private record Task(String owner, Runnable work, Consumer<Refusal> turnAway) {}

    private final String name;
    private final Refusal full;
    private final ExecutorService pool;
    private final Scheduler<Task> queue;

    WorkQueue(String name, int threads, Capacity waiting) {
        this.name = name;
        this.full = Refusal.of(
                Code.BUSY,
                "the host's queue of " + name + " requests, or this owner's share of it, is full",
                "send the request again in a moment");
        this.pool = Executors.newFixedThreadPool(threads, work -> new Thread(work, "slotgate-" + name));
        this.queue = new Scheduler<>(
                new Capacity(threads, threads),
                waiting,
                Task::owner,
                task -> task.work().run(),
                pool);
    }

    /** Never waits for room. */
    synchronized void offer(String owner, Runnable work, Consumer<Refusal> turnAway) {
        if (pool.isShutdown()) {
            turnAway.accept(STOPPED);
        } else if (!queue.offer(new Task(owner, work, turnAway))) {
            turnAway.accept(full);
        }
    }

    /** Lets what has begun finish, and turns the rest away. */
    @Override
    public void close() {
        synchronized (this) {
            queue.withdraw(task -> true).forEach(task -> task.turnAway().accept(STOPPED));
            pool.shutdown();
        }
        try {
            if (!pool.awaitTermination(STOPPING.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Stopping with requests unfinished queue={} count={}", name, queue.running());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
