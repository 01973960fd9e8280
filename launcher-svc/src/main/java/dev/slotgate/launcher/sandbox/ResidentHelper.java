package dev.slotgate.launcher.sandbox;

import dev.slotgate.client.terminal.SocketFolder;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one helper running, which forks the others, and starts it again if it dies. It also keeps one spare fork that
 * has built an opening already, and that nothing has run in.
 */
final class ResidentHelper implements HelperSource {
    private static final Logger LOG = LoggerFactory.getLogger(ResidentHelper.class);

    /** How long a spare waits for a lull, so that making it does not hold up a very short step or its result. */
    private static final Duration PATIENCE = Duration.ofMillis(20);

    /** A result that the broker has taken has yet to reach its client, which may be on this host. */
    private static final Duration HEAD_START = Duration.ofMillis(1);

    private record Spare(Opening opening, ForkedHelper helper) {}

    private final List<String> command;
    private final SocketFolder folder;
    private final SocketAddress address;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "sandbox-spare");
        thread.setDaemon(true);
        return thread;
    });
    private @Nullable Opening expected;
    private @Nullable Future<?> atLatest;
    private @Nullable SpawnedHelper resident;
    private @Nullable Spare spare;
    private boolean closed;

    ResidentHelper(Path helper, Path socketFolder) throws IOException {
        command = List.of(helper.toString(), "--resident", socketFolder.toString());
        folder = SocketFolder.create(socketFolder);
        address = folder.address();
    }

    @Override
    public synchronized HelperProcess start(Opening opening) throws IOException {
        return fork(HelperProtocol.opening(opening, false));
    }

    @Override
    public synchronized Optional<HelperProcess> spare(Opening opening) {
        Spare ready = spare;
        if (ready == null || !ready.opening().equals(opening)) {
            return Optional.empty();
        }
        spare = null;
        return Optional.of(ready.helper());
    }

    @Override
    public synchronized void expect(Opening opening) {
        if (expected == null && !closed) {
            atLatest = timer.schedule(this::makeSpare, PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        }
        expected = opening;
    }

    @Override
    public synchronized void workAhead() {
        if (atLatest != null && atLatest.cancel(false) && !closed) {
            var unused = timer.schedule(this::makeSpare, HEAD_START.toNanos(), TimeUnit.NANOSECONDS);
        }
        atLatest = null;
    }

    private synchronized void makeSpare() {
        Opening opening = expected;
        expected = null;
        if (closed || opening == null || (spare != null && spare.opening().equals(opening))) {
            return;
        }
        dropSpare();
        try {
            spare = new Spare(opening, fork(HelperProtocol.opening(opening, true)));
        } catch (IOException e) {
            LOG.warn("No spare sandbox could be made cause={}", e.toString());
        }
    }

    private void dropSpare() {
        if (spare != null) {
            spare.helper().close();
            spare = null;
        }
    }

    private ForkedHelper fork(byte[] opening) throws IOException {
        if (resident != null) {
            try {
                return new ForkedHelper(address, opening);
            } catch (IOException e) {
                // A spare holds the resident's stderr open, and abandoning reads that to its end.
                dropSpare();
                LOG.warn("The resident sandbox helper is started again cause={}", resident.abandon(e));
                resident.close();
                resident = null;
            }
        }
        resident = listening();
        return new ForkedHelper(address, opening);
    }

    private SpawnedHelper listening() throws IOException {
        SpawnedHelper started = new SpawnedHelper(command);
        if (started.reports().read() < 0) {
            try (started) {
                throw new IOException(started.abandon(new EOFException("it does not listen")));
            }
        }
        return started;
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.shutdown();
        dropSpare();
        if (resident != null) {
            resident.close();
        }
        HelperProcess.release(folder);
    }
}
