package dev.slotgate.hostagent.ledger;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The unfinished requests that were claimed a moment ago. While there are several, more results are likely to follow
 * soon, and one result does well to wait for them: they then share a sync and a trip to the broker.
 */
final class Newcomers {
    private static final Duration MOMENT = Duration.ofMillis(100);
    private static final int SEVERAL = 4;

    private final Map<String, Long> claimedAt = new LinkedHashMap<>();

    synchronized void add(String id) {
        claimedAt.put(id, System.nanoTime());
    }

    /** Says whether several others are left. */
    synchronized boolean remove(String id) {
        claimedAt.remove(id);
        long now = System.nanoTime();
        Iterator<Long> oldestFirst = claimedAt.values().iterator();
        while (oldestFirst.hasNext() && now - oldestFirst.next() > MOMENT.toNanos()) {
            oldestFirst.remove();
        }
        return claimedAt.size() >= SEVERAL;
    }
}
