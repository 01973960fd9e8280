package dev.slotgate.launcher;

import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Approved;
import dev.slotgate.hostagent.Job;
import dev.slotgate.sandbox.Session;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The host's unfinished launches, as the targets of requests {@code within} them. Safe for concurrent use. */
final class Targets {
    /** A request and its target travel by different partitions, so the target may arrive a little later. */
    private static final Duration ARRIVAL_WAIT = Duration.ofSeconds(5);

    private final Map<String, Target> targets = new ConcurrentHashMap<>();

    private static final class Target {
        final Approved approved;
        volatile @Nullable Session session;
        volatile boolean ended;

        Target(Approved approved) {
            this.approved = approved;
        }
    }

    /** How far a request's target has got. */
    enum State {
        AWAITED,
        RUNNING,
        ENDED,
        UNKNOWN
    }

    /** A request's hold on its target, which it keeps once it has seen it. */
    final class Claim {
        private final Job job;
        private final String id;
        private final long deadline;
        private @Nullable Target target;

        private Claim(Job job, String id) {
            this.job = job;
            this.id = id;
            this.target = targets.get(id);
            this.deadline = System.nanoTime() + (target == null && job.knowsEndOf(id) ? 0 : ARRIVAL_WAIT.toNanos());
        }

        synchronized State state() {
            target = target == null ? targets.get(id) : target;
            if (target == null) {
                return System.nanoTime() - deadline < 0 ? State.AWAITED : State.UNKNOWN;
            }
            if (!Objects.equals(target.approved.getOwner(), job.approved().getOwner())
                    || !target.approved.getAccount().equals(job.approved().getAccount())) {
                return State.UNKNOWN;
            }
            return target.ended ? State.ENDED : target.session == null ? State.AWAITED : State.RUNNING;
        }

        /** Empty if the target has ended meanwhile. The refusal is the same for an id of another's as for an unused one. */
        synchronized Optional<Session> session() throws RefusedException {
            return switch (state()) {
                case RUNNING -> Optional.ofNullable(requireNonNull(target).session);
                case ENDED -> Optional.empty();
                case AWAITED, UNKNOWN ->
                    throw Refusal.of(
                                    Code.UNKNOWN_TARGET,
                                    "\"" + id
                                            + "\" is not an unfinished launch of this owner and account, with a sandbox of its own",
                                    "name the launch's own user and host; if it has finished, start another")
                            .exception();
            };
        }
    }

    Claim claim(Job job, String within) {
        return new Claim(job, within);
    }

    void arrived(Job launch) {
        targets.put(launch.id(), new Target(launch.approved()));
    }

    void started(String id, Session session) {
        requireNonNull(targets.get(id)).session = session;
    }

    /** Call it before the result is issued. False for an id that is no target. */
    boolean ended(String id) {
        Target target = targets.remove(id);
        if (target != null) {
            target.ended = true;
        }
        return target != null;
    }
}
