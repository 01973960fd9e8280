package dev.slotgate.hostagent.scheduling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Starts work within the host's and each owner's capacity, and queues the rest. A place that comes free goes to the
 * waiting owner who has the fewest running; each owner's work starts in order.
 */
public final class Scheduler<T> {
    private final Capacity running;
    private final Capacity queued;
    private final Function<T, String> ownerOf;
    private final Consumer<T> work;
    private final Executor threads;
    private final List<T> queue = new ArrayList<>();
    private final Map<String, Integer> runningByOwner = new HashMap<>();
    private int runningInAll;

    public Scheduler(
            Capacity running, Capacity queued, Function<T, String> ownerOf, Consumer<T> work, Executor threads) {
        this.running = running;
        this.queued = queued;
        this.ownerOf = ownerOf;
        this.work = work;
        this.threads = threads;
    }

    /** Never blocks. False if the item can neither start nor wait. */
    public synchronized boolean offer(T item) {
        String owner = ownerOf.apply(item);
        if (mayStart(item)) {
            start(item);
            return true;
        }
        int waiting = (int) queue.stream().map(ownerOf).filter(owner::equals).count();
        return queued.hasRoom(queue.size(), waiting) && queue.add(item);
    }

    /** Takes items out of the queue. Those that it returns will never start. */
    public synchronized List<T> withdraw(Predicate<T> which) {
        List<T> withdrawn = new ArrayList<>();
        queue.removeIf(item -> which.test(item) && withdrawn.add(item));
        return withdrawn;
    }

    public synchronized int running() {
        return runningInAll;
    }

    public synchronized int queued() {
        return queue.size();
    }

    private void start(T item) {
        String owner = ownerOf.apply(item);
        threads.execute(() -> {
            try {
                work.accept(item);
            } finally {
                finished(owner);
            }
        });
        runningInAll++;
        runningByOwner.merge(owner, 1, Integer::sum);
    }

    private synchronized void finished(String owner) {
        runningInAll--;
        runningByOwner.computeIfPresent(owner, (unused, count) -> count == 1 ? null : count - 1);
        for (Optional<T> next = next(); next.isPresent(); next = next()) {
            queue.remove(next.get());
            start(next.get());
        }
    }

    private Optional<T> next() {
        return queue.stream().filter(this::mayStart).min(Comparator.comparingInt(this::runningOf));
    }

    private boolean mayStart(T item) {
        return running.hasRoom(runningInAll, runningOf(item));
    }

    private int runningOf(T item) {
        return runningByOwner.getOrDefault(ownerOf.apply(item), 0);
    }
}
