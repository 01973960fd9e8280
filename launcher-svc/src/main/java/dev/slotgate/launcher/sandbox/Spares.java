package dev.slotgate.launcher.sandbox;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sandboxes that are built while the processors have nothing better to do, and that nothing has run in. Each step that
 * starts has one made for a successor. If it repeats a recent step's blueprint, that spare is built whole. Otherwise it
 * is only begun: built as far as the opening, which suits nearly any step. One begun spare is always kept.
 */
final class Spares implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spares.class);

    /** How long a step counts as recent. Soon after that, the spare that it had made is dropped. */
    static final Duration FRESH = Duration.ofSeconds(1);

    /** Of each sort. */
    private static final int MOST = 8;

    /** How long they wait for a lull, so that making them does not hold up very short steps or their results. */
    private static final Duration PATIENCE = Duration.ofMillis(20);

    /** A lone result that the broker has taken has yet to reach its client, which may be on this host. */
    private static final Duration HEAD_START = Duration.ofMillis(1);

    interface Forks {
        HelperProcess ahead(Opening opening) throws IOException;
    }

    /** A step that has started. */
    private record Model(Blueprint blueprint, boolean repeats, long startedAt) {}

    private record Spare(Model model, HelperProcess helper) {
        boolean isBegunFor(Blueprint blueprint) {
            return model.blueprint().opening().equals(blueprint.opening());
        }
    }

    private final Forks forks;
    private final Duration fresh;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "sandbox-spares");
        thread.setDaemon(true);
        return thread;
    });

    // Each has its oldest first.
    private final Deque<Model> recent = new ArrayDeque<>();
    private final Deque<Model> due = new ArrayDeque<>();
    private final Deque<Spare> begun = new ArrayDeque<>();
    private final Deque<Spare> whole = new ArrayDeque<>();

    private @Nullable Future<?> atLatest;

    Spares(Forks forks, Duration fresh) {
        this.forks = forks;
        this.fresh = fresh;
        long look = fresh.toNanos() / 2;
        var unused = timer.scheduleWithFixedDelay(this::dropStale, look, look, NANOSECONDS);
    }

    /** A spare that has had this blueprint's orders. */
    Optional<HelperProcess> take(Blueprint blueprint) {
        return remove(whole, spare -> isRecentLike(spare.model(), blueprint)).or(() -> {
            Optional<HelperProcess> helper = remove(begun, spare -> spare.isBegunFor(blueprint));
            helper.ifPresent(found -> found.send(blueprint.plan()));
            return helper;
        });
    }

    synchronized void expect(Blueprint blueprint) {
        boolean repeats = recent.removeIf(last -> isRecentLike(last, blueprint));
        Model model = new Model(blueprint, repeats, System.nanoTime());
        addCapped(recent, model);
        addCapped(due, model);
        if (atLatest == null && !timer.isShutdown()) {
            atLatest = timer.schedule(this::makeDue, PATIENCE.toNanos(), NANOSECONDS);
        }
    }

    synchronized void workAhead() {
        if (atLatest != null && !timer.isShutdown() && atLatest.cancel(false)) {
            atLatest = null;
            var unused = timer.schedule(this::makeDue, due.size() > 1 ? 0 : HEAD_START.toNanos(), NANOSECONDS);
        }
    }

    private synchronized Optional<HelperProcess> remove(Deque<Spare> spares, Predicate<Spare> fits) {
        for (var oldestFirst = spares.iterator(); oldestFirst.hasNext(); ) {
            Spare spare = oldestFirst.next();
            if (fits.test(spare)) {
                oldestFirst.remove();
                return Optional.of(spare.helper());
            }
        }
        return Optional.empty();
    }

    private void makeDue() {
        Model last = null;
        for (Model model = nextDue(); model != null; model = nextDue()) {
            make(model, model.repeats());
            last = model;
        }
        if (last != null && last.repeats() && lacksBegun(last.blueprint())) {
            make(last, false);
        }
    }

    private synchronized @Nullable Model nextDue() {
        if (due.isEmpty() && atLatest != null) {
            atLatest.cancel(false);
            atLatest = null;
        }
        return due.poll();
    }

    private synchronized boolean lacksBegun(Blueprint blueprint) {
        return !timer.isShutdown() && begun.stream().noneMatch(spare -> spare.isBegunFor(blueprint));
    }

    private void make(Model model, boolean wholly) {
        try {
            HelperProcess helper = forks.ahead(model.blueprint().opening());
            if (wholly) {
                helper.send(model.blueprint().plan());
            }
            keep(wholly ? whole : begun, new Spare(model, helper));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // The last is how the JVM says that it can start no thread, which passes.
            LOG.warn("No spare sandbox could be made cause={}", e.toString());
        }
    }

    private synchronized void keep(Deque<Spare> spares, Spare spare) {
        spares.add(spare);
        dropAllBut(timer.isShutdown() ? 0 : MOST, spares, any -> true);
    }

    private synchronized void dropStale() {
        dropAllBut(0, whole, spare -> !isRecent(spare.model()));
        dropAllBut(1, begun, spare -> !isRecent(spare.model()));
    }

    private static void dropAllBut(int kept, Deque<Spare> spares, Predicate<Spare> mayGo) {
        while (spares.size() > kept && mayGo.test(spares.element())) {
            spares.remove().helper().close();
        }
    }

    private boolean isRecentLike(Model model, Blueprint blueprint) {
        return isRecent(model) && model.blueprint().equals(blueprint);
    }

    private boolean isRecent(Model model) {
        return System.nanoTime() - model.startedAt() < fresh.toNanos();
    }

    private static void addCapped(Deque<Model> models, Model model) {
        models.add(model);
        if (models.size() > MOST) {
            models.remove();
        }
    }

    /** It interrupts nothing: a fork that is cut short would look like the resident helper's death. */
    @Override
    public synchronized void close() {
        timer.shutdown();
        due.clear();
        dropAllBut(0, whole, any -> true);
        dropAllBut(0, begun, any -> true);
    }
}
