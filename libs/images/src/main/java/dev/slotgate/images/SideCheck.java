package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A check that runs on another thread while the decoder works. */
final class SideCheck {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "slotgate-image-check");
        thread.setDaemon(true);
        return thread;
    });

    interface Check {
        void run() throws RefusedException, IOException;
    }

    private final Future<Boolean> outcome;

    SideCheck(Check check) {
        outcome = THREADS.submit(() -> {
            check.run();
            return true;
        });
    }

    /** Returns only if the check has passed. */
    void await() throws RefusedException, IOException {
        try {
            outcome.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the image was checked");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RefusedException refusal) {
                throw refusal;
            }
            throw new IOException(e.getCause());
        }
    }
}
