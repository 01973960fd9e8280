package dev.slotgate.launcher.sandbox;

import java.util.Arrays;

/**
 * All that makes a step's sandbox, and nothing of its command. Equal blueprints name the same account, limits and rights,
 * and the same inodes at the same paths.
 *
 * @param plan the order that follows the opening, as the helper reads it
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by content, and never changed.
record Blueprint(Opening opening, byte[] plan) {
    @Override
    public boolean equals(Object other) {
        return other instanceof Blueprint that && Arrays.equals(plan, that.plan) && opening.equals(that.opening);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(plan);
    }
}
