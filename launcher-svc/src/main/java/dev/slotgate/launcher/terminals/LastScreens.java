package dev.slotgate.launcher.terminals;

import dev.slotgate.hostagent.Reporter;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What the terminals of ended launches last showed. It may hold what somebody typed, so it is never written to disk. */
final class LastScreens {
    private static final Duration KEPT = Duration.ofHours(1);
    private static final int MOST = 256;
    private static final long MOST_CHARS = 16 << 20;

    record LastScreen(Reporter audit, String text, Instant ended) {}

    private final Map<String, LastScreen> screens = new LinkedHashMap<>();
    private long chars;

    synchronized void keep(String id, Reporter audit, String text) {
        LastScreen replaced = screens.remove(id);
        chars += text.length() - (replaced == null ? 0 : replaced.text().length());
        screens.put(id, new LastScreen(audit, text, Instant.now()));
        prune();
        CompletableFuture.delayedExecutor(KEPT.toSeconds() + 1, TimeUnit.SECONDS)
                .execute(this::prune);
    }

    synchronized Optional<LastScreen> find(String id) {
        return Optional.ofNullable(screens.get(id));
    }

    private synchronized void prune() {
        Instant cutoff = Instant.now().minus(KEPT);
        for (Iterator<LastScreen> oldestFirst = screens.values().iterator(); oldestFirst.hasNext(); ) {
            LastScreen screen = oldestFirst.next();
            if (screens.size() <= MOST && chars <= MOST_CHARS && screen.ended().isAfter(cutoff)) {
                return;
            }
            chars -= screen.text().length();
            oldestFirst.remove();
        }
    }
}
