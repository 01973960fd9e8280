package dev.slotgate.client;

import dev.slotgate.client.SlotgateClient.Receipt;
import dev.slotgate.events.Result;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A host owes a whole result for each attempt. So callers who poll for a request share one that is recent and unanswered. */
final class SharedAttempts {
    private static final Duration RECENT = Duration.ofMinutes(1);

    private final Map<String, Attempt> recent = new ConcurrentHashMap<>();

    /** Its holders are the callers who wait for it, and the map while it is there. */
    private record Attempt(Receipt receipt, AtomicInteger holders) {
        Attempt hold() {
            holders.incrementAndGet();
            return this;
        }

        void release() {
            if (holders.decrementAndGet() == 0) {
                receipt.result().cancel(false);
            }
        }
    }

    /** If there is none to share, {@code send} makes one, and completes the receipt that it is given. */
    Receipt join(String key, Consumer<Receipt> send) {
        Attempt fresh = new Attempt(Receipt.pending(), new AtomicInteger(1));
        Attempt attempt = recent.compute(
                key,
                (same, earlier) ->
                        (earlier == null || earlier.receipt().result().isDone() ? fresh : earlier).hold());
        Receipt shared = attempt.receipt();
        if (attempt.equals(fresh)) {
            var unused = shared.result()
                    .copy()
                    .orTimeout(RECENT.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((answer, failure) -> {
                        recent.remove(key, fresh);
                        fresh.release();
                    });
            send.accept(shared);
        }
        CompletableFuture<Result> own = shared.result().copy();
        var unused = own.whenComplete((answer, failure) -> attempt.release());
        return new Receipt(shared.accepted().copy(), own);
    }
}
