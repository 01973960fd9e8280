package dev.slotgate.cli.instance;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the process running that reads what steps send: their TLS, HTTP and images. It ends with this one, however that dies. */
public final class UnprivilegedProcess implements AutoCloseable {
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);

    private final Path folder;
    private final CompletableFuture<Boolean> firstStart = new CompletableFuture<>();
    private final Thread keeper = new Thread(this::keepRunning, "unprivileged-process");

    private UnprivilegedProcess(Path folder) {
        this.folder = folder;
    }

    /** Returns at once, while it starts. No other account may be able to enter the folder's parent. */
    public static UnprivilegedProcess start(Path folder, boolean decodesImages) throws IOException {
        Files.createDirectories(egressFolder(folder));
        if (decodesImages) {
            Files.createDirectories(folder.resolve("images"));
        }
        UnprivilegedProcess process = new UnprivilegedProcess(folder);
        process.keeper.setDaemon(true);
        process.keeper.start();
        return process;
    }

    public static Path egressFolder(Path folder) {
        return folder.resolve("egress");
    }

    public static Path imagesSocket(Path folder) {
        return folder.resolve("images/socket");
    }

    /** False if it failed, and has said why on stderr. What needs it is then refused. */
    public boolean awaitStart() {
        return firstStart.join();
    }

    private void keepRunning() {
        try {
            // A personal run removes the folder once its step has started, and has no use for a successor.
            while (Files.isDirectory(folder)) {
                try {
                    runOnce();
                } catch (IOException e) {
                    System.err.println("slotgate: cannot start the unprivileged process: " + e.getMessage());
                }
                firstStart.complete(false);
                Thread.sleep(RESTART_PAUSE.toMillis());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } finally {
            firstStart.complete(false);
        }
    }

    private void runOnce() throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("slotgate.script", "slotgate"), "--unprivileged")
                .directory(folder.toFile())
                .redirectError(Redirect.INHERIT);
        // The rest may hold credentials, and other flags than the heap's size may name ports or files that are this
        // JVM's.
        builder.environment().keySet().retainAll(Set.of("PATH", "SLOTGATE_JAVA_OPTS"));
        builder.environment()
                .computeIfPresent(
                        "SLOTGATE_JAVA_OPTS",
                        (name, flags) -> Stream.of(flags.split(" ", -1))
                                .filter(flag -> flag.startsWith("-Xmx"))
                                .collect(Collectors.joining(" ")));
        builder.environment().putAll(Map.of("SLOTGATE_NO_BUILD", "1", "JAVA_HOME", System.getProperty("java.home")));
        Process process = builder.start();
        try (OutputStream unused = process.getOutputStream()) {
            firstStart.complete(process.getInputStream().read() >= 0);
            System.err.println("slotgate: the unprivileged process exited with " + process.waitFor());
        }
    }

    @Override
    public void close() {
        keeper.interrupt();
    }
}
