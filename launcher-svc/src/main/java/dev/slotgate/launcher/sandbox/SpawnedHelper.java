package dev.slotgate.launcher.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A helper that is a child of the JVM, behind pipes. */
final class SpawnedHelper extends HelperProcess {
    private static final int DIAGNOSTIC_BYTES = 1024;

    private final Process process;

    SpawnedHelper(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        process = builder.start();
    }

    static HelperSource source(List<String> command) {
        return opening -> {
            HelperProcess helper = new SpawnedHelper(command);
            helper.send(HelperProtocol.opening(opening, false));
            return helper;
        };
    }

    @Override
    void write(byte[] order) throws IOException {
        process.getOutputStream().write(order);
        process.getOutputStream().flush();
    }

    @Override
    InputStream reports() {
        return process.getInputStream();
    }

    @Override
    String abandon(Exception cause) {
        release(process.getOutputStream());
        release(process.getInputStream());
        int status = process.onExit().join().exitValue();
        return "the sandbox helper ended with status %d: %s %s"
                .formatted(status, cause.getMessage(), diagnostics())
                .strip();
    }

    @Override
    public void close() {
        release(process.getOutputStream());
        release(process.getInputStream());
        release(process.getErrorStream());
    }

    private String diagnostics() {
        try {
            return new String(process.getErrorStream().readNBytes(DIAGNOSTIC_BYTES), UTF_8);
        } catch (IOException e) {
            return "(its stderr is unreadable: " + e.getMessage() + ")";
        }
    }
}
