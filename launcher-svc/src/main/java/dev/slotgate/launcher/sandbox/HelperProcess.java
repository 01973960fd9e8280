package dev.slotgate.launcher.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the native helper. Closing it ends the step, as the JVM's death does, by closing the helper's stdin. */
final class HelperProcess implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HelperProcess.class);
    private static final int DIAGNOSTIC_BYTES = 1024;

    private final Process process;

    private HelperProcess(Process process) {
        this.process = process;
    }

    static HelperProcess spawn(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        return new HelperProcess(builder.start());
    }

    /** A helper that no longer listens has ended, and {@link #next} says how. */
    synchronized void send(byte[] order) {
        try {
            process.getOutputStream().write(order);
            process.getOutputStream().flush();
        } catch (IOException e) {
            LOG.debug("helper took no order pid={} cause={}", process.pid(), e.getMessage());
        }
    }

    void terminate() {
        send(HelperProtocol.terminate());
    }

    Report next() throws IOException {
        return HelperProtocol.read(process.getInputStream());
    }

    /** Ends the step, waits until the helper has gone, and says what is known of the cause. */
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

    private void release(Closeable pipe) {
        try {
            pipe.close();
        } catch (IOException e) {
            LOG.debug("helper pipe was broken pid={} cause={}", process.pid(), e.getMessage());
        }
    }
}
