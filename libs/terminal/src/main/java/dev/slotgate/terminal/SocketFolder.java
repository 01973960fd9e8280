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

    private final FileChannel descriptor;
    private final UnixDomainSocketAddress address;

    SocketFolder(Path folder) throws IOException {
        Path path = folder.toRealPath();
        descriptor = FileChannel.open(path);
        try {
            address = UnixDomainSocketAddress.of(linkTo(path).resolve(SOCKET));
        } catch (IOException e) {
            descriptor.close();
            throw e;
        }
    }

    /** Makes the folder if it is missing, and closes it to other accounts. */
    public static SocketFolder create(Path folder) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
        return new SocketFolder(folder);
    }

    /** Good until this is closed. */
    public UnixDomainSocketAddress address() {
        return address;
    }

    private static Path linkTo(Path folder) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path link : descriptors) {
                if (leadsTo(link, folder)) {
                    return link;
                }
            }
        }
        throw new IOException(folder + " was moved while it was open");
    }

    private static boolean leadsTo(Path link, Path folder) throws IOException {
        try {
            return Files.readSymbolicLink(link).equals(folder);
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }
}
