package dev.slotgate.hostagent;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import java.util.Optional;

/** The part of a host service that does the work. */
public interface Service {
    /**
     * Whether this service answers requests of a kind. Every service of a host reads every decision, so exactly one
     * must say yes to each kind, and to the empty one: a record whose kind is unknown or unreadable.
     */
    boolean answers(Optional<Kind> kind);

    /** Adds what the service knows of an approved request to a refusal that was made before it had the job. */
    default Refusal describe(Request request, Approved approved, Refusal refusal) {
        return refusal;
    }

    /** Takes a job on, without blocking, and sees to it that the job is finished exactly once. */
    void start(Job job);

    /** Adds what the service knows of itself, such as why it cannot work, to a heartbeat. It is asked every second. */
    default void describe(Heartbeat.Builder beat) {}
}
