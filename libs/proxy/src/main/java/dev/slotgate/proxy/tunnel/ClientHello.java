package dev.slotgate.proxy.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slotgate.schemas.egress.EgressDestination;
import io.netty.buffer.ByteBuf;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The first message of a TLS client, as RFC 8446 lays it out.
 *
 * @param protocols those that it offers through ALPN
 */
public record ClientHello(Optional<String> serverName, List<String> protocols) {
    /** With its records' headers. Real ones have a few kilobytes. */
    public static final int MOST_BYTES = 32 * 1024;

    /** Enough for {@link #isTls}. */
    public static final int TELLING_BYTES = 3;

    private static final int FIRST_RECORD_TYPE = 20;
    private static final int HANDSHAKE = 22;
    private static final int LAST_RECORD_TYPE = 24;
    private static final int RECORD_HEADER_BYTES = 5;
    private static final int CLIENT_HELLO = 1;
    private static final int VERSION_AND_RANDOM_BYTES = 34;
    private static final int SERVER_NAME = 0;
    private static final int ALPN = 16;

    /** Whether the first byte could start a TLS record. */
    public static boolean mayBeTls(ByteBuf in) {
        int type = in.getUnsignedByte(in.readerIndex());
        return type >= FIRST_RECORD_TYPE && type <= LAST_RECORD_TYPE;
    }

    /** Away from HTTPS's port, the version 3.0 is more likely the length that starts some other protocol's message. */
    public static boolean isTls(ByteBuf in, EgressDestination destination) {
        int at = in.readerIndex();
        return mayBeTls(in)
                && in.getByte(at + 1) == 3
                && (in.getByte(at + 2) != 0 || destination.port() == EgressDestination.USUAL_PORT);
    }

    /** Reads without consuming. Empty if more must come first. */
    public static Optional<ClientHello> peek(ByteBuf in) {
        ByteBuffer message = ByteBuffer.allocate(Math.min(in.readableBytes(), MOST_BYTES));
        int end = in.readerIndex() + message.capacity();
        for (int at = in.readerIndex(); at + RECORD_HEADER_BYTES <= end; ) {
            if (in.getByte(at) != HANDSHAKE) {
                throw malformed();
            }
            int length = Math.min(in.getUnsignedShort(at + 3), end - at - RECORD_HEADER_BYTES);
            message.put(in.nioBuffer(at + RECORD_HEADER_BYTES, length));
            at += RECORD_HEADER_BYTES + length;
            if (message.position() >= Integer.BYTES
                    && message.position() - Integer.BYTES >= (message.getInt(0) & 0xFFFFFF)) {
                return Optional.of(parse(message.flip()));
            }
        }
        if (in.readableBytes() >= MOST_BYTES) {
            throw malformed();
        }
        return Optional.empty();
    }

    private static ClientHello parse(ByteBuffer message) {
        try {
            if (message.get() != CLIENT_HELLO) {
                throw malformed();
            }
            ByteBuffer hello = vector(message, 3);
            hello.get(new byte[VERSION_AND_RANDOM_BYTES]);
            // The session's id, the cipher suites and the compression methods.
            IntStream.of(1, 2, 1).forEach(lengthBytes -> vector(hello, lengthBytes));
            return withExtensions(hello.hasRemaining() ? vector(hello, 2) : hello);
        } catch (BufferUnderflowException e) {
            throw malformed();
        }
    }

    private static ClientHello withExtensions(ByteBuffer extensions) {
        List<String> names = new ArrayList<>();
        List<String> protocols = new ArrayList<>();
        while (extensions.hasRemaining()) {
            int type = extensions.getShort();
            ByteBuffer extension = vector(extensions, 2);
            if (type == SERVER_NAME) {
                for (ByteBuffer list = vector(extension, 2); list.hasRemaining(); ) {
                    list.get();
                    names.add(ISO_8859_1.decode(vector(list, 2)).toString());
                }
            } else if (type == ALPN) {
                for (ByteBuffer list = vector(extension, 2); list.hasRemaining(); ) {
                    protocols.add(ISO_8859_1.decode(vector(list, 1)).toString());
                }
            }
        }
        if (names.size() > 1) {
            throw malformed();
        }
        return new ClientHello(names.stream().findFirst(), protocols);
    }

    /** Takes a length, and returns that many bytes. */
    private static ByteBuffer vector(ByteBuffer in, int lengthBytes) {
        int length = 0;
        for (int i = 0; i < lengthBytes; i++) {
            length = length << Byte.SIZE | Byte.toUnsignedInt(in.get());
        }
        if (length > in.remaining()) {
            throw malformed();
        }
        ByteBuffer content = in.slice(in.position(), length);
        in.position(in.position() + length);
        return content;
    }

    private static Rejection malformed() {
        return Rejection.malformed("its TLS does not start with a well-formed ClientHello");
    }

    /** Many sites share the servers on HTTPS's port, so there the name must be given, if it is one that clients send. */
    public void requireNames(EgressDestination destination) {
        serverName.ifPresent(name -> ClaimedNames.require(name, destination));
        if (serverName.isEmpty()
                && destination.port() == EgressDestination.USUAL_PORT
                && destination.host().matches("[a-z0-9-]+\\.[a-z0-9.-]+")) {
            throw Rejection.malformed("its TLS names no server");
        }
    }
}
