package dev.slotgate.images;

import java.io.InterruptedIOException;

/**
 * The memory that all decoders together may hold: a quarter of the heap, and outside it one and a half times the heap's
 * size. One image gets at most three quarters of the first, so that ordinary screenshots pass a costly image.
 */
final class MemoryBudget {
    private final long heapPerImage;
    private final long nativePerImage;
    private long freeHeap;
    private long freeNative;

    MemoryBudget(long heapBytes) {
        freeHeap = heapBytes / 4;
        freeNative = heapBytes + heapBytes / 2;
        heapPerImage = freeHeap / 4 * 3;
        nativePerImage = freeNative;
    }

    long heapPerImage() {
        return heapPerImage;
    }

    long nativePerImage() {
        return nativePerImage;
    }

    synchronized void take(long heapBytes, long nativeBytes) throws InterruptedIOException {
        while (heapBytes > freeHeap || nativeBytes > freeNative) {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while waiting for memory");
            }
        }
        freeHeap -= heapBytes;
        freeNative -= nativeBytes;
    }

    synchronized void giveBack(long heapBytes, long nativeBytes) {
        freeHeap += heapBytes;
        freeNative += nativeBytes;
        notifyAll();
    }
}
