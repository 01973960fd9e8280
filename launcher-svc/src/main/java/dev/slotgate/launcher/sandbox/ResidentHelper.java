package dev.slotgate.launcher.sandbox;

import dev.slotgate.client.terminal.SocketFolder;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one helper running, which forks the others, and starts it again if it dies. It also keeps one spare fork that
 * has made its namespaces already, and that nothing has run in.
 */
final class ResidentHelper implements HelperSource {
    private static final Logger LOG = LoggerFactory.getLogger(ResidentHelper.class);

    private final List<String> command;
    private final SocketFolder folder;
    private final SocketAddress address;
    private @Nullable SpawnedHelper resident;
    private @Nullable ForkedHelper spare;
    private boolean closed;

    ResidentHelper(Path helper, Path socketFolder) throws IOException {
        command = List.of(helper.toString(), "--resident", socketFolder.toString());
        folder = SocketFolder.create(socketFolder);
        address = folder.address();
    }

    @Override
    public HelperProcess start(Opening opening, byte[] plan) throws IOException {
        HelperProcess helper = take(opening);
        helper.send(plan);
        return helper;
    }

    private synchronized HelperProcess take(Opening opening) throws IOException {
        ForkedHelper ready = spare;
        if (ready == null || !opening.equals(Opening.USUAL)) {
            return fork(opening);
        }
        spare = null;
        return ready;
    }

    @Override
    public synchronized void prepareNext() {
        try {
            if (spare == null && !closed) {
                spare = fork(Opening.USUAL);
            }
        } catch (IOException e) {
            LOG.warn("No spare sandbox could be made cause={}", e.toString());
        }
    }

    private ForkedHelper fork(Opening opening) throws IOException {
        if (resident != null) {
            try {
                return new ForkedHelper(address, opening);
            } catch (IOException e) {
                LOG.warn("The resident sandbox helper is started again cause={}", e.toString());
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
        if (spare != null) {
            spare.close();
        }
        if (resident != null) {
            resident.close();
        }
        HelperProcess.release(folder);
    }
}
