package dev.slotgate.cli.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * An instance for one command, in a private folder. It ends when its standard input closes, and the kernel closes
 * that however this process dies. A shell outlives it to remove the folder.
 */
public final class TemporaryInstance implements AutoCloseable {
    private static final String SCRIPT_PROPERTY = "slotgate.script";
    private static final String RUN_THEN_REMOVE = "folder=$1; shift; \"$@\"; cd /; rm -rf -- \"$folder\"";
    private static final Duration STOP_WAIT = Duration.ofSeconds(10);

    private final SlotgateHome home;
    private final Process process;
    private final CompletableFuture<Instance> ready = new CompletableFuture<>();

    private TemporaryInstance(SlotgateHome home, Process process) {
        this.home = home;
        this.process = process;
    }

    /** Returns at once, while the instance starts. */
    public static TemporaryInstance start(PersonalUse use) {
        String script = System.getProperty(SCRIPT_PROPERTY);
        if (script == null) {
            throw new Fault("no instance is running, and only the slotgate script can start a temporary one");
        }
        try {
            Path folder =
                    Files.createTempDirectory(temporaryFiles(), "slotgate-").toRealPath();
            TemporaryInstance instance = new TemporaryInstance(new SlotgateHome(folder), spawn(script, folder, use));
            Thread reader = new Thread(instance::readLog, "temporary-instance");
            reader.setDaemon(true);
            reader.start();
            return instance;
        } catch (IOException e) {
            throw new Fault("cannot start a temporary instance", e);
        }
    }

    /** Waits until the instance is ready. */
    public Connection connect() {
        try {
            return new Connection(ready.join(), Duration.ZERO);
        } catch (CompletionException e) {
            throw new Fault("the temporary instance did not start", e);
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (!process.waitFor(STOP_WAIT.toSeconds(), TimeUnit.SECONDS)) {
            process.children().forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static Path temporaryFiles() {
        String named = System.getenv().getOrDefault("TMPDIR", "");
        return Path.of(named.isEmpty() ? "/tmp" : named);
    }

    private static Process spawn(String script, Path folder, PersonalUse use) throws IOException {
        // A session of its own keeps Ctrl-C from it: it must live to cancel the launch.
        List<String> words =
                new ArrayList<>(List.of("setsid", "/bin/sh", "-c", RUN_THEN_REMOVE, "sh", folder.toString(), script));
        words.addAll(use.toArguments());
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put(SlotgateHome.VARIABLE, folder.toString());
        builder.environment().put("SLOTGATE_NO_BUILD", "1");
        try {
            return builder.start();
        } catch (IOException e) {
            Files.delete(folder);
            throw e;
        }
    }

    /** The log matters only if the instance fails to start, but it is read to the end so that it never blocks. */
    private void readLog() {
        StringBuilder log = new StringBuilder();
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.equals(PersonalUse.READY)) {
                    ready.complete(new Instance(home));
                } else if (!ready.isDone()) {
                    log.append("\n  ").append(line);
                }
            }
            ready.completeExceptionally(new Fault("it ended" + log));
        } catch (IOException e) {
            ready.completeExceptionally(e);
        }
    }
}
