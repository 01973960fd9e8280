package dev.slotgate.hostagent.scheduling;

/**
 * A number of places, shared among owners. The last quarter is kept for owners who hold none, so that a few busy ones
 * cannot lock a newcomer out.
 */
public record Capacity(int perHost, int perOwner) {
    public Capacity {
        if (perHost < 0 || perOwner < 0) {
            throw new IllegalArgumentException("a capacity cannot be negative: " + perHost + " and " + perOwner);
        }
    }

    boolean hasRoom(int taken, int takenByOwner) {
        return takenByOwner < perOwner && taken < (takenByOwner == 0 ? perHost : perHost - perHost / 4);
    }
}
