package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.terminal.SocketFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the native helper running, and starts it again if it dies. Each connection to it becomes a step's PID 1. */
final class ResidentHelper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ResidentHelper.class);
    private static final String PROGRAM = "slotgate-sandbox";
    private static final int DIAGNOSTIC_BYTES = 1024;

    private final List<String> command;
    private final SocketFolder folder;
    private @Nullable Process process;
    private boolean closed;

    ResidentHelper(List<String> program, Path socketFolder, Optional<Path> cgroup) throws IOException {
        command = Stream.concat(
                        program.stream(),
                        Stream.concat(Stream.of(socketFolder), cgroup.stream()).map(Path::toString))
                .toList();
        folder = SocketFolder.create(socketFolder);
    }

    /** Steps that are running keep the helper that they started with. */
    static Path unpack(Path folder) throws IOException {
        try (InputStream packed = ResidentHelper.class.getResourceAsStream(PROGRAM)) {
            if (packed == null) {
                throw new FileNotFoundException("this build lacks " + PROGRAM + "; build again with a C compiler");
            }
            Path fresh = Files.createTempFile(Files.createDirectories(folder), PROGRAM, ".new");
            try {
                Files.write(fresh, packed.readAllBytes());
                Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rwx------"));
                return Files.move(fresh, folder.resolve(PROGRAM), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(fresh);
            }
        }
    }

    /** Returns the connection to a new PID 1, which waits for its plan. */
    synchronized HelperConnection fork() throws IOException {
        if (closed) {
            throw new IOException("the launcher is stopping");
        }
        if (process != null) {
            try {
                return new HelperConnection(folder.address());
            } catch (IOException e) {
                // If it were told to stop, it would remove the steps' cgroup.
                process.toHandle().destroyForcibly();
                process.onExit().join();
                LOG.warn("The sandbox helper is started again cause={}", end(process));
                process = null;
            }
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        Process started = builder.start();
        // It writes one byte once it listens.
        if (started.getInputStream().read() < 0) {
            throw new IOException(end(started));
        }
        process = started;
        return new HelperConnection(folder.address());
    }

    /** Whether one runs, or ran until {@link #close}. It then removes the steps' cgroup. */
    synchronized boolean hasStarted() {
        return process != null;
    }

    /** Returns what it had to say. */
    private static String end(Process helper) throws IOException {
        helper.getOutputStream().close();
        int status = helper.onExit().join().exitValue();
        try (InputStream errors = helper.getErrorStream()) {
            return "it ended with status %d: %s"
                    .formatted(status, new String(errors.readNBytes(DIAGNOSTIC_BYTES), UTF_8).strip());
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        try (folder) {
            if (process != null) {
                process.getOutputStream().close();
            }
        } catch (IOException e) {
            LOG.debug("The sandbox helper had gone already cause={}", e.toString());
        }
    }
}
