package dev.slotgate.hostfs;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** Reaches a socket whose path may be longer than the 108 bytes that an address can hold. */
public final class UnixSockets {
    private UnixSockets() {}

    public static SocketChannel connect(Path socket) throws IOException {
        try (Descriptor found = Descriptor.openRoot(
                        AbsolutePath.of(socket.toAbsolutePath().toString()))
                .orElseThrow(() -> new IOException(socket + " does not exist"))) {
            return SocketChannel.open(UnixDomainSocketAddress.of("/proc/self/fd/" + found.number()));
        }
    }
}
