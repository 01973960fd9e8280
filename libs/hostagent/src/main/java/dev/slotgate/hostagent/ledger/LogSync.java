package dev.slotgate.hostagent.ledger;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. SQLite writes each commit to its log, and syncing that log is all that {@code synchronous=FULL} would
 * add. Done here, one sync covers every commit so far, and other transactions go on meanwhile.
 */
final class LogSync implements Closeable {
    /** Of this kind only because an interrupt would close an ordinary channel. SQLite holds no lock on the file. */
    private final AsynchronousFileChannel log;

    /** Starts ahead, since the last process may have died between a commit and its sync. */
    private final AtomicLong owed = new AtomicLong(1);

    private volatile long paid;
    private @Nullable IOException failure;

    LogSync(Path database) throws IOException {
        log = AsynchronousFileChannel.open(Path.of(database + "-wal"), StandardOpenOption.WRITE);
    }

    /** To be called after a commit that must survive a power loss, and before another transaction can see it. */
    void owe() {
        owed.incrementAndGet();
    }

    /** Returns once all that was owed is on disk. */
    void pay() throws IOException {
        long due = owed.get();
        if (paid < due) {
            syncUpTo(due);
        }
    }

    private synchronized void syncUpTo(long due) throws IOException {
        // Linux drops the pages that it could not write, so a second try would succeed without them.
        if (failure != null) {
            throw failure;
        }
        if (paid < due) {
            long covered = owed.get();
            try {
                log.force(false);
            } catch (IOException e) {
                failure = e;
                throw e;
            }
            paid = covered;
        }
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
