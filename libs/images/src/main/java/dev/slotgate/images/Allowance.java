package dev.slotgate.images;

import java.io.InterruptedIOException;
import java.time.Duration;

/** The memory and time that one image may use. Time spent waiting for memory does not count. */
final class Allowance {
    /** Unchecked, so that it can stop a decoder from inside the stream that the decoder reads. */
    static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exceeded(String message) {
            super(message, null, false, false);
        }
    }

    private final MemoryBudget budget;
    private final Duration timeLimit;
    private long deadline;
    private long heldHeap;
    private long heldNative;

    Allowance(MemoryBudget budget, Duration timeLimit) {
        this.budget = budget;
        this.timeLimit = timeLimit;
        this.deadline = System.nanoTime() + timeLimit.toNanos();
    }

    long mostHeap() {
        return budget.heapPerImage();
    }

    /** Waits for this much memory, in place of any that is held. */
    void reserve(long heapBytes, long nativeBytes) throws InterruptedIOException {
        if (heapBytes > budget.heapPerImage()) {
            throw outOfMemory(budget.heapPerImage());
        }
        if (nativeBytes > budget.nativePerImage()) {
            throw outOfMemory(budget.nativePerImage());
        }
        release();
        long waitingSince = System.nanoTime();
        budget.take(heapBytes, nativeBytes);
        deadline += System.nanoTime() - waitingSince;
        heldHeap = heapBytes;
        heldNative = nativeBytes;
    }

    void release() {
        budget.giveBack(heldHeap, heldNative);
        heldHeap = 0;
        heldNative = 0;
    }

    void checkTime() {
        if (System.nanoTime() - deadline >= 0) {
            throw new Exceeded("decoding the image takes more than the %d s allowed".formatted(timeLimit.toSeconds()));
        }
    }

    static Exceeded outOfMemory(long budgetBytes) {
        return new Exceeded(
                "decoding the image needs more than its memory budget of %d MiB, which grows with the service's heap"
                        .formatted(budgetBytes >> 20));
    }
}
