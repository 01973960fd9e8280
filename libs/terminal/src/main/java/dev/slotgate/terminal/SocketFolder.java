package dev.slotgate.terminal;

import java.io.Closeable;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** An open folder that holds one socket. An address has room for 108 bytes, so it goes through the descriptor. */
public final class SocketFolder implements Closeable {
    static final String SOCKET = "socket";

    private final Path path;
    private final FileChannel descriptor;

    SocketFolder(Path folder) throws IOException {
        path = folder.toRealPath();
        descriptor = FileChannel.open(path);
    }

    /** Makes the folder if it is missing, and closes it to other accounts. */
    public static SocketFolder create(Path folder) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
        return new SocketFolder(folder);
    }

    /** Good until this is closed. */
    public UnixDomainSocketAddress address() throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path each : descriptors) {
                if (leadsHere(each)) {
                    return UnixDomainSocketAddress.of(each.resolve(SOCKET));
                }
            }
        }
        throw new IOException(path + " was moved while it was open");
    }

    private boolean leadsHere(Path link) throws IOException {
        try {
            return Files.readSymbolicLink(link).equals(path);
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }
}
