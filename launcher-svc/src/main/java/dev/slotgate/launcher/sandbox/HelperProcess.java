package dev.slotgate.launcher.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the native helper. Closing it ends the step, as the JVM's death does, by closing the helper's stdin. */
abstract class HelperProcess implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HelperProcess.class);

    /** A helper that no longer listens has ended, and {@link #next} says how. */
    final synchronized void send(byte[] order) {
        try {
            write(order);
        } catch (IOException e) {
            LOG.debug("helper took no order cause={}", e.toString());
        }
    }

    final Report next() throws IOException {
        return HelperProtocol.read(reports());
    }

    /** Ends the step, waits until the helper has gone, and says what is known of the cause. */
    abstract String abandon(Exception cause);

    @Override
    public abstract void close();

    abstract void write(byte[] order) throws IOException;

    abstract InputStream reports();

    static void release(Closeable pipe) {
        try {
            pipe.close();
        } catch (IOException e) {
            LOG.debug("helper pipe was broken cause={}", e.toString());
        }
    }
}
