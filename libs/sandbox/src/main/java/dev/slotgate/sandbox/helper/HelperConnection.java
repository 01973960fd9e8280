package dev.slotgate.sandbox.helper;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The socket to one step's PID 1. Closing it ends the step, and so does the JVM's death. */
final class HelperConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HelperConnection.class);

    private final SocketChannel socket;
    private final InputStream reports;

    HelperConnection(SocketAddress resident) throws IOException {
        socket = SocketChannel.open(resident);
        reports = new BufferedInputStream(Channels.newInputStream(socket));
    }

    /** A helper that no longer listens has ended, and {@link #next} says how. */
    synchronized void send(byte[] order) {
        try {
            // To the channel itself: on JDK 17 its two streams share a lock, which a waiting read holds.
            for (ByteBuffer rest = ByteBuffer.wrap(order); rest.hasRemaining(); ) {
                socket.write(rest);
            }
        } catch (IOException e) {
            LOG.debug("The helper took no order cause={}", e.toString());
        }
    }

    Report.About next() throws IOException {
        return HelperProtocol.read(reports);
    }

    /** Ends the step, waits until the helper has gone, and says what is known of the cause. */
    String abandon(Exception cause) {
        try {
            socket.shutdownOutput();
            reports.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            LOG.debug("The helper had gone already cause={}", e.toString());
        }
        return "the sandbox helper ended: " + cause.getMessage();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("The helper's socket did not close cause={}", e.toString());
        }
    }
}
