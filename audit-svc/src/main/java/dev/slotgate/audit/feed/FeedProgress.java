package dev.slotgate.audit.feed;

import dev.slotgate.audit.store.Position;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.InterruptException;

/** How much of the topic the store holds, for threads that wait until it holds more. */
final class FeedProgress {
    private Position stored = Position.NOWHERE;

    synchronized Position get() {
        return stored;
    }

    synchronized void set(Position position) {
        stored = position;
        notifyAll();
    }

    /** Whether the store reached the target in time. */
    synchronized boolean await(Position target, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!stored.hasReached(target)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
        return true;
    }
}
