package dev.slotgate.audit.feed;

import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.audit.store.Position;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rebuild that has been asked for, and the one under way. Any thread may ask; the rest is for the feed's thread. */
final class Rebuilds {
    private static final Logger LOG = LoggerFactory.getLogger(Rebuilds.class);

    /** What the store had read before, what it must reach, and whom to tell. */
    private record UnderWay(Position before, Position end, CompletableFuture<Optional<Path>> whole) {}

    private final AtomicReference<@Nullable CompletableFuture<Optional<Path>>> askedFor = new AtomicReference<>();
    private @Nullable UnderWay current;
    private Optional<Path> damaged = Optional.empty();

    /** Those who ask before it begins share one. */
    CompletableFuture<Optional<Path>> ask() {
        CompletableFuture<Optional<Path>> mine = new CompletableFuture<>();
        CompletableFuture<Optional<Path>> earlier = askedFor.compareAndExchange(null, mine);
        return (earlier == null ? mine : earlier).copy();
    }

    boolean isDue() {
        return current == null && askedFor.get() != null;
    }

    boolean isUnderWay() {
        return current != null;
    }

    /** Bad records before this were reported when they were first read. */
    Position readBefore() {
        return current == null ? Position.NOWHERE : current.before();
    }

    void begin(AuditStore store, Position before, Position end) {
        LOG.info("Rebuilding the audit store");
        current = new UnderWay(before, end, Objects.requireNonNull(askedFor.getAndSet(null)));
        damaged = store.renew();
    }

    /** Ends the one under way if the store has read far enough, and then is {@code tidy}. */
    void finishAt(Position position, BooleanSupplier tidy) {
        UnderWay rebuild = current;
        if (rebuild == null) {
            return;
        }
        if (!position.topicId().equals(rebuild.end().topicId())) {
            fail(new IllegalStateException("the audit topic was made again meanwhile"));
        } else if (position.hasReached(rebuild.end()) && tidy.getAsBoolean()) {
            LOG.info("Rebuilt the audit store");
            current = null;
            rebuild.whole().complete(damaged);
        }
    }

    void fail(RuntimeException cause) {
        CompletableFuture<Optional<Path>> waiting = askedFor.getAndSet(null);
        if (waiting != null) {
            waiting.completeExceptionally(cause);
        }
        if (current != null) {
            current.whole().completeExceptionally(cause);
            current = null;
        }
    }
}
