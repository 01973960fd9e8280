package dev.slotgate.launcher.sandbox;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/** A helper that the resident one forked, behind a socket. */
final class ForkedHelper extends HelperProcess {
    /** Enough for the reports of a quiet step. A long one is read past the buffer. */
    private static final int BUFFER_BYTES = 512;

    private final SocketChannel socket;
    private final InputStream reports;

    ForkedHelper(SocketAddress resident, byte[] opening) throws IOException {
        socket = SocketChannel.open(resident);
        // Writes go to the channel itself: on JDK 17 its two streams share a lock, which a waiting read holds.
        reports = new BufferedInputStream(Channels.newInputStream(socket), BUFFER_BYTES);
        send(opening);
    }

    @Override
    void write(byte[] order) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(order); rest.hasRemaining(); ) {
            socket.write(rest);
        }
    }

    @Override
    InputStream reports() {
        return reports;
    }

    @Override
    String abandon(Exception cause) {
        release(() -> {
            socket.shutdownOutput();
            reports.transferTo(OutputStream.nullOutputStream());
        });
        return "the sandbox helper ended: " + cause.getMessage();
    }

    @Override
    public void close() {
        release(socket);
    }
}
