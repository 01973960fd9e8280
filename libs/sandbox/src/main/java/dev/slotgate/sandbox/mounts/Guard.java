package dev.slotgate.sandbox.mounts;

import dev.slotgate.schemas.AbsolutePath;

/**
 * A name in a folder of the host's that only a mount keeps from the step. The host can put another inode there, so the
 * helper looks at it around each of the step's calls.
 *
 * @param mayVanish the step could put nothing in its place
 */
public record Guard(Kind kind, AbsolutePath path, boolean mayVanish) {
    /** The order is that of plan.h. */
    public enum Kind {
        BLOCKED("blocked"),
        READ_ONLY("readOnly"),
        HIDDEN("hidden");

        private final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    /** Says what happened, for when the helper has found this guard broken. */
    public String breach() {
        return ("the %s path %s was created, replaced, moved or removed from outside while the step ran, so the step was"
                        + " killed before it could use it; change it in place, or restrict the folder that holds it")
                .formatted(kind.word, path);
    }
}
