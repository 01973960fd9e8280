package dev.slotgate.terminal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Optional;

/** Either end of a connection. Each message follows its length. One thread may receive while any others send. */
public final class MessageChannel implements AutoCloseable {
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    private final SocketChannel channel;

    public MessageChannel(SocketChannel channel) {
        this.channel = channel;
    }

    public synchronized void send(Message message) throws IOException {
        byte[] body = Encoding.encode(message);
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.length);
        frame.putInt(body.length).put(body).flip();
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
    }

    /** Waits for a message. Empty once the other end has said all that it will. */
    public Optional<Message> receive() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
        if (channel.read(header) < 0) {
            return Optional.empty();
        }
        int length = fill(header).getInt();
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new IOException("a message claims " + Integer.toUnsignedString(length) + " bytes");
        }
        return Optional.of(Encoding.decode(fill(ByteBuffer.allocate(length))));
    }

    private ByteBuffer fill(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException("the connection ended inside a message");
            }
        }
        return buffer.flip();
    }

    /** Tells the other end that nothing more will be sent. */
    public void finishSending() throws IOException {
        channel.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
