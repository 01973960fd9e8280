package dev.slotgate.launcher.sandbox;

import dev.slotgate.client.terminal.SocketFolder;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one helper running, which forks the others, and starts it again if it dies. */
final class ResidentHelper implements HelperSource {
    private static final Logger LOG = LoggerFactory.getLogger(ResidentHelper.class);

    private final List<String> command;
    private final SocketFolder folder;
    private final SocketAddress address;
    private final Spares spares;
    private @Nullable SpawnedHelper resident;
    private boolean closed;

    ResidentHelper(Path helper, Path socketFolder) throws IOException {
        this(helper, socketFolder, Spares.FRESH);
    }

    ResidentHelper(Path helper, Path socketFolder, Duration fresh) throws IOException {
        command = List.of(helper.toString(), "--resident", socketFolder.toString());
        folder = SocketFolder.create(socketFolder);
        address = folder.address();
        spares = new Spares(opening -> fork(HelperProtocol.opening(opening, true)), fresh);
    }

    @Override
    public HelperProcess start(Opening opening) throws IOException {
        return fork(HelperProtocol.opening(opening, false));
    }

    @Override
    public Optional<HelperProcess> spare(Blueprint blueprint) {
        return spares.take(blueprint);
    }

    @Override
    public void expect(Blueprint blueprint) {
        spares.expect(blueprint);
    }

    @Override
    public void workAhead() {
        spares.workAhead();
    }

    private synchronized ForkedHelper fork(byte[] opening) throws IOException {
        if (closed) {
            throw new IOException("the launcher is stopping");
        }
        if (resident != null) {
            try {
                return new ForkedHelper(address, opening);
            } catch (IOException e) {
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
    public void close() {
        spares.close();
        synchronized (this) {
            closed = true;
            if (resident != null) {
                resident.close();
            }
        }
        HelperProcess.release(folder);
    }
}
