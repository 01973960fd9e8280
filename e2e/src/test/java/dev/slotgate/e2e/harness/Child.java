package dev.slotgate.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** A process that a test started. It ends, with all that it started, when it is closed or the tests' JVM exits. */
public final class Child implements AutoCloseable {
    private static final long STOP_SECONDS = Waits.LIMIT.toSeconds() / 3;

    private final String commandLine;
    private final Path streams = Files.createTempDirectory("slotgate-child");
    private final Process process;
    private final Thread onJvmExit = new Thread(this::kill);

    Child(ProcessBuilder builder, String stdin) throws IOException {
        commandLine = String.join(" ", builder.command());
        process = builder.redirectInput(
                        Files.writeString(streams.resolve("stdin"), stdin).toFile())
                .redirectOutput(streams.resolve("stdout").toFile())
                .redirectError(streams.resolve("stderr").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(onJvmExit);
    }

    public Exited awaitExit() {
        await("an exit", () -> !process.isAlive());
        return new Exited(process.exitValue(), read("stdout"), read("stderr"));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for a match on standard output. */
    public MatchResult awaitOutput(Pattern pattern) {
        await("the output " + pattern, () -> pattern.matcher(read("stdout")).find());
        return pattern.matcher(read("stdout")).results().findFirst().orElseThrow();
    }

    /** Waits for something that this process should bring about, and fails with its log if it exits first. */
    public void await(String what, Callable<Boolean> condition) {
        try {
            Waits.await(what).until(() -> {
                boolean alive = process.isAlive();
                boolean met = condition.call();
                if (!met && !alive) {
                    throw new AssertionError("exit " + process.exitValue() + " came before " + what + "\n" + log());
                }
                return met;
            });
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("waited in vain for " + what + "\n" + log(), e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public void signal(String name) {
        Command.of("sh", "-c", "kill -s " + name + " " + process.pid()).run().orFail();
    }

    /** Sends SIGKILL to the process but not to what it started, and waits for its end. */
    public void crash() {
        process.destroyForcibly().onExit().join();
    }

    public String log() {
        return "$ " + commandLine + "\n" + read("stdout") + read("stderr");
    }

    /** Sends SIGTERM, and fails if that is not enough. */
    @Override
    public void close() {
        process.destroy();
        try {
            if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
                throw new AssertionError("SIGTERM did not end the process\n" + log());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            kill();
            Runtime.getRuntime().removeShutdownHook(onJvmExit);
            Tree.delete(streams);
        }
    }

    private void kill() {
        List<ProcessHandle> descendants =
                process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private String read(String stream) {
        try {
            return new String(Files.readAllBytes(streams.resolve(stream)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
