package dev.slotgate.gateway;

import dev.slotgate.client.SlotgateClient.Receipt;
import dev.slotgate.events.Result;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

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

    /** If there is none to share, {@code send} makes one. It may block, so others join before it has returned. */
    Receipt join(String key, Supplier<Receipt> send) {
        Attempt fresh =
                new Attempt(new Receipt(new CompletableFuture<>(), new CompletableFuture<>()), new AtomicInteger(1));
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
            Receipt sent = send.get();
            forward(sent.accepted(), shared.accepted());
            forward(sent.result(), shared.result());
        }
        CompletableFuture<Result> own = shared.result().copy();
        var unused = own.whenComplete((answer, failure) -> attempt.release());
        return new Receipt(shared.accepted().copy(), own);
    }

    /** Cancelling {@code to} cancels {@code from}. */
    private static <T> void forward(CompletableFuture<T> from, CompletableFuture<T> to) {
        var unused = from.handle(
                (value, failure) -> failure == null ? to.complete(value) : to.completeExceptionally(failure));
        var unusedCancel = to.whenComplete((value, failure) -> from.cancel(false));
    }
}
