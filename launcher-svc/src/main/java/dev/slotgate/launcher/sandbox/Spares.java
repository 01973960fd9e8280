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
 * is built as far as the opening, which suits nearly any step.
 */
final class Spares implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spares.class);

    /** How long a step counts as recent, and a spare is kept. A host at rest keeps a single one, with only an opening. */
    static final Duration FRESH = Duration.ofSeconds(1);

    private static final int MOST = 8;

    /** How long they wait for a lull, so that making them does not hold up very short steps or their results. */
    private static final Duration PATIENCE = Duration.ofMillis(20);

    /** A result that the broker has taken has yet to reach its client, which may be on this host. */
    private static final Duration HEAD_START = Duration.ofMillis(1);

    interface Forks {
        HelperProcess ahead(Opening opening) throws IOException;
    }

    private record Guess(Blueprint blueprint, boolean whole, long madeAt) {}

    private record Spare(Guess guess, HelperProcess helper) {}

    private final Forks forks;
    private final Duration fresh;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "sandbox-spares");
        thread.setDaemon(true);
        return thread;
    });

    // Each has its oldest first.
    private final Deque<Guess> recent = new ArrayDeque<>();
    private final Deque<Guess> due = new ArrayDeque<>();
    private final Deque<Spare> ready = new ArrayDeque<>();

    private @Nullable Future<?> atLatest;

    Spares(Forks forks, Duration fresh) {
        this.forks = forks;
        this.fresh = fresh;
        long look = fresh.toNanos() / 2;
        var unused = timer.scheduleWithFixedDelay(this::dropStale, look, look, NANOSECONDS);
    }

    /** A spare that has had this blueprint's orders. */
    Optional<HelperProcess> take(Blueprint blueprint) {
        Optional<HelperProcess> whole = remove(
                guess -> guess.whole() && isFresh(guess) && guess.blueprint().equals(blueprint));
        if (whole.isPresent()) {
            return whole;
        }
        Optional<HelperProcess> begun =
                remove(guess -> !guess.whole() && guess.blueprint().opening().equals(blueprint.opening()));
        begun.ifPresent(helper -> helper.send(blueprint.plan()));
        return begun;
    }

    private synchronized Optional<HelperProcess> remove(Predicate<Guess> fits) {
        for (var spares = ready.iterator(); spares.hasNext(); ) {
            Spare spare = spares.next();
            if (fits.test(spare.guess())) {
                spares.remove();
                return Optional.of(spare.helper());
            }
        }
        return Optional.empty();
    }

    synchronized void expect(Blueprint blueprint) {
        boolean repeats =
                recent.removeIf(last -> isFresh(last) && last.blueprint().equals(blueprint));
        Guess guess = new Guess(blueprint, repeats, System.nanoTime());
        addCapped(recent, guess);
        addCapped(due, guess);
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

    private void makeDue() {
        for (Guess guess = nextDue(); guess != null; guess = nextDue()) {
            make(guess);
        }
    }

    private synchronized @Nullable Guess nextDue() {
        if (due.isEmpty() && atLatest != null) {
            atLatest.cancel(false);
            atLatest = null;
        }
        return due.poll();
    }

    private void make(Guess guess) {
        try {
            HelperProcess helper = forks.ahead(guess.blueprint().opening());
            if (guess.whole()) {
                helper.send(guess.blueprint().plan());
            }
            keep(new Spare(guess, helper));
        } catch (IOException e) {
            LOG.warn("No spare sandbox could be made cause={}", e.toString());
        }
    }

    private synchronized void keep(Spare spare) {
        ready.add(spare);
        while (ready.size() > (timer.isShutdown() ? 0 : MOST)) {
            ready.remove().helper().close();
        }
    }

    private void dropStale() {
        lastToBeDropped().ifPresent(last -> make(new Guess(last.blueprint(), false, last.madeAt())));
    }

    /** Empty unless no spare is left. */
    private synchronized Optional<Guess> lastToBeDropped() {
        Guess dropped = null;
        while (!ready.isEmpty() && isSurplus(ready.element().guess())) {
            Spare spare = ready.remove();
            spare.helper().close();
            dropped = spare.guess();
        }
        return ready.isEmpty() ? Optional.ofNullable(dropped) : Optional.empty();
    }

    private boolean isSurplus(Guess oldest) {
        return !isFresh(oldest) && (oldest.whole() || ready.size() > 1);
    }

    private boolean isFresh(Guess guess) {
        return System.nanoTime() - guess.madeAt() < fresh.toNanos();
    }

    private static void addCapped(Deque<Guess> guesses, Guess guess) {
        guesses.add(guess);
        if (guesses.size() > MOST) {
            guesses.remove();
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        due.clear();
        ready.forEach(spare -> spare.helper().close());
        ready.clear();
    }
}
