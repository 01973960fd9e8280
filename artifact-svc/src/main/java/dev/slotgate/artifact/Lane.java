package dev.slotgate.artifact;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A few threads behind a bounded queue. Each piece of work is either run or turned away as {@code BUSY}. */
final class Lane implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
    private static final Duration STOPPING = Duration.ofSeconds(10);
    private static final Refusal STOPPED = Refusal.of(Code.BUSY, "artifact-svc is stopping", "send the request again");

    private final String name;
    private final Refusal full;
    private final ThreadPoolExecutor pool;

    Lane(String name, int threads, int waiting) {
        this.name = name;
        this.full = Refusal.of(
                Code.BUSY,
                "this host already has %d %s requests waiting".formatted(waiting, name),
                "send the request again in a moment");
        this.pool = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(waiting),
                work -> new Thread(work, "slotgate-" + name));
    }

    /** Never waits for room. */
    void offer(Runnable work, Consumer<Refusal> turnAway) {
        try {
            pool.execute(() -> {
                if (pool.isShutdown()) {
                    turnAway.accept(STOPPED);
                } else {
                    work.run();
                }
            });
        } catch (RejectedExecutionException e) {
            turnAway.accept(pool.isShutdown() ? STOPPED : full);
        }
    }

    /** Lets what has begun finish, and turns the rest away. */
    @Override
    public void close() {
        pool.shutdown();
        try {
            if (!pool.awaitTermination(STOPPING.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Stopping with requests unfinished lane={} count={}", name, pool.getActiveCount());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
