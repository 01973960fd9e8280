package dev.slotgate.hostagent.scheduling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Starts work within the host's and each owner's capacity, and queues the rest. A place that comes free goes to the
 * waiting owner who has the fewest running; each owner's work starts in order. Work that its {@link Budget} cannot afford yet
 * holds back the owners who have more running. The others may overtake it, until they are all that keeps it waiting: then
 * nothing else starts before it. So small items cannot starve a large one, and one that waits for older work stops nobody.
 */
public final class Scheduler<T> {
    /** What work needs besides a place. */
    public interface Budget<T> {
        /** Work that is not ready keeps its place in the queue, and holds nothing back. */
        default boolean isReady(T item) {
            return true;
        }

        default boolean tryTake(T item) {
            return true;
        }

        /** Whether the item could be afforded if those others, which run, had given theirs back. */
        default boolean fitsWithout(T item, List<T> others) {
            return true;
        }

        default void giveBack(T item) {}
    }

    private final Budget<T> budget;
    private final Capacity running;
    private final Capacity queued;
    private final Function<T, String> ownerOf;
    private final Consumer<T> work;
    private final Executor threads;
    private final List<T> queue = new ArrayList<>();
    private final Map<String, Integer> runningByOwner = new HashMap<>();
    private int runningInAll;

    /** For each item that has been first in its owner's line, the work that has started since and still runs. */
    private final Map<T, List<T>> overtakers = new HashMap<>();

    /** The item that has been kept waiting by its overtakers alone. */
    private Optional<T> due = Optional.empty();

    public Scheduler(
            Capacity running, Capacity queued, Function<T, String> ownerOf, Consumer<T> work, Executor threads) {
        this(running, queued, new Budget<>() {}, ownerOf, work, threads);
    }

    public Scheduler(
            Capacity running,
            Capacity queued,
            Budget<T> budget,
            Function<T, String> ownerOf,
            Consumer<T> work,
            Executor threads) {
        this.budget = budget;
        this.running = running;
        this.queued = queued;
        this.ownerOf = ownerOf;
        this.work = work;
        this.threads = threads;
    }

    /** Never blocks. False if the item can neither start nor wait. */
    public synchronized boolean offer(T item) {
        queue.add(item);
        startWhatFits();
        if (!queue.remove(item)) {
            return true;
        }
        int waiting = (int)
                queue.stream().map(ownerOf).filter(ownerOf.apply(item)::equals).count();
        if (queued.hasRoom(queue.size(), waiting)) {
            return queue.add(item);
        }
        overtakers.remove(item);
        return false;
    }

    /** To be called now and then, if the budget can grow, or work become ready, while no work ends. */
    public synchronized void startWhatFits() {
        for (Optional<T> next = takeNext(); next.isPresent(); next = takeNext()) {
            queue.remove(next.get());
            start(next.get());
        }
    }

    /** Takes items out of the queue. Those that it returns will never start. */
    public synchronized List<T> withdraw(Predicate<T> which) {
        List<T> withdrawn = new ArrayList<>();
        queue.removeIf(item -> which.test(item) && withdrawn.add(item));
        withdrawn.forEach(overtakers::remove);
        return withdrawn;
    }

    public synchronized int running() {
        return runningInAll;
    }

    public synchronized int queued() {
        return queue.size();
    }

    private void start(T item) {
        overtakers.remove(item);
        overtakers.values().forEach(others -> others.add(item));
        threads.execute(() -> {
            try {
                work.accept(item);
            } finally {
                budget.giveBack(item);
                finished(item);
            }
        });
        runningInAll++;
        runningByOwner.merge(ownerOf.apply(item), 1, Integer::sum);
    }

    private synchronized void finished(T item) {
        overtakers.values().forEach(others -> others.remove(item));
        runningInAll--;
        runningByOwner.computeIfPresent(ownerOf.apply(item), (unused, count) -> count == 1 ? null : count - 1);
        startWhatFits();
    }

    private Optional<T> takeNext() {
        Map<String, T> firstOfEachOwner = new LinkedHashMap<>();
        queue.stream().filter(budget::isReady).forEach(item -> firstOfEachOwner.putIfAbsent(ownerOf.apply(item), item));
        List<T> candidates =
                firstOfEachOwner.values().stream().filter(this::mayStart).toList();
        candidates.forEach(item -> overtakers.putIfAbsent(item, new ArrayList<>()));
        due = due.filter(candidates::contains)
                .filter(this::fitsWithoutOvertakers)
                .or(() -> candidates.stream()
                        .filter(this::waitsForOvertakersAlone)
                        .findFirst());
        if (due.isPresent()) {
            return due.filter(budget::tryTake);
        }
        int fewest = candidates.stream().mapToInt(this::runningOf).min().orElse(0);
        for (T item : candidates) {
            if (runningOf(item) == fewest && budget.tryTake(item)) {
                return Optional.of(item);
            }
        }
        return Optional.empty();
    }

    private boolean waitsForOvertakersAlone(T item) {
        return !overtakers.getOrDefault(item, List.of()).isEmpty()
                && !budget.fitsWithout(item, List.of())
                && fitsWithoutOvertakers(item);
    }

    private boolean fitsWithoutOvertakers(T item) {
        return budget.fitsWithout(item, overtakers.getOrDefault(item, List.of()));
    }

    private boolean mayStart(T item) {
        return running.hasRoom(runningInAll, runningOf(item));
    }

    private int runningOf(T item) {
        return runningByOwner.getOrDefault(ownerOf.apply(item), 0);
    }
}
