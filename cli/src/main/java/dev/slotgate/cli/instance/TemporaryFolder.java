package dev.slotgate.cli.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A private folder that is removed however this process dies. A shell removes it once its standard input closes, and
 * the kernel closes that even after {@code kill -9}. The shell can first run a tenant: a program that works in the
 * folder, and that must end when the same input does.
 */
public final class TemporaryFolder implements AutoCloseable {
    private static final String RUN_THEN_REMOVE = "folder=$1; shift; read -r go && \"$@\"; cd /; rm -rf -- \"$folder\"";
    private static final Duration STOP_WAIT = Duration.ofSeconds(10);

    private final Path path;
    private final Process shell;

    private TemporaryFolder(Path path, Process shell) {
        this.path = path;
        this.shell = shell;
    }

    public static TemporaryFolder create(Path parent, String prefix) throws IOException {
        return create(parent, prefix, folder -> new ProcessBuilder());
    }

    static TemporaryFolder create(Path parent, String prefix, Function<Path, ProcessBuilder> tenant)
            throws IOException {
        Path path = Files.createTempDirectory(parent, prefix).toRealPath();
        ProcessBuilder builder = tenant.apply(path).directory(path.toFile()).redirectErrorStream(true);
        // A session of its own keeps Ctrl-C from it: an instance must live to cancel its launch.
        builder.command().addAll(0, List.of("setsid", "/bin/sh", "-c", RUN_THEN_REMOVE, "sh", path.toString()));
        try {
            return new TemporaryFolder(path, builder.start());
        } catch (IOException e) {
            Files.delete(path);
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** Returns the tenant's output. */
    BufferedReader startTenant() throws IOException {
        shell.getOutputStream().write('\n');
        shell.getOutputStream().flush();
        return shell.inputReader(UTF_8);
    }

    /** Waits for the removal. */
    @Override
    public void close() throws IOException {
        shell.getOutputStream().close();
        try {
            if (!shell.waitFor(STOP_WAIT.toSeconds(), TimeUnit.SECONDS)) {
                shell.children().forEach(ProcessHandle::destroyForcibly);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
