package dev.slotgate.hostagent.ledger;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The unfinished requests that were claimed a moment ago. While there are several, more results are likely to follow
 * soon, and one result does well to wait for them: they then share a sync and a trip to the broker.
 */
final class Newcomers {
    static final Duration MOMENT = Duration.ofMillis(100);

    /** Fewer requests than this leave the processors time for a trip each. */
    private static final int CROWD = 4;

    /** A larger group would save little more, and under steady load the last newcomer never comes. */
    private static final int GROUP = 8;

    private final LongSupplier nanoTime;
    private final Map<String, Long> claimedAt = new LinkedHashMap<>();
    private int waiting;

    Newcomers(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    synchronized void add(String id) {
        claimedAt.put(id, nanoTime.getAsLong());
    }

    /** Says whether this request's result should wait. If not, it takes along those that do. */
    synchronized boolean remove(String id) {
        claimedAt.remove(id);
        long now = nanoTime.getAsLong();
        Iterator<Long> oldestFirst = claimedAt.values().iterator();
        while (oldestFirst.hasNext() && now - oldestFirst.next() > MOMENT.toNanos()) {
            oldestFirst.remove();
            // Results that waited for this one have left long since.
            waiting = 0;
        }
        int finished = waiting + 1;
        boolean waits = !claimedAt.isEmpty() && finished + claimedAt.size() >= CROWD && finished < GROUP;
        waiting = waits ? finished : 0;
        return waits;
    }
}
