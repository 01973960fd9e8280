package dev.slotgate.hostagent.scheduling;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Tells one sending thread that there is news. A trip to the broker costs more than the records that it carries, so
 * news that nobody waits for is given a moment to find company.
 */
public final class Doorbell {
    private static final Duration LINGER = Duration.ofMillis(25);

    private boolean rung;
    private boolean mentioned;

    /** For news that somebody waits for. */
    public synchronized void ring() {
        rung = true;
        notifyAll();
    }

    /** For news that can wait a moment. */
    public synchronized void mention() {
        if (!mentioned) {
            mentioned = true;
            notifyAll();
        }
    }

    /** Returns when the news since the last call is due. */
    public synchronized void await() throws InterruptedException {
        while (!rung && !mentioned) {
            wait();
        }
        long due = System.nanoTime() + LINGER.toNanos();
        for (long left = LINGER.toNanos(); !rung && left > 0; left = due - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        rung = false;
        mentioned = false;
    }
}
