package dev.slotgate.client.terminal;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The socket in a launcher's state folder. An address holds about a hundred bytes, so both ends reach it through a
 * descriptor of its folder, however long the path.
 */
public record LauncherSocket(Path state) {
    private static final String NAME = "socket";

    public Path path() {
        return folder().resolve(NAME);
    }

    /** Replaces the socket of an earlier launcher. The caller must hold the state folder's lock. */
    public ServerSocketChannel listen() throws IOException {
        // The folder keeps others out until the socket has its own mode.
        Files.setPosixFilePermissions(Files.createDirectories(folder()), PosixFilePermissions.fromString("rwx------"));
        Files.deleteIfExists(path());
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try (FileChannel unused = FileChannel.open(folder())) {
            server.bind(addressInOpenFolder());
            Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("rw-------"));
            return server;
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    public Line connect() throws IOException {
        try (FileChannel unused = FileChannel.open(folder())) {
            return new Line(SocketChannel.open(addressInOpenFolder()));
        }
    }

    private Path folder() {
        return state.resolve("terminals");
    }

    /** Java does not tell a descriptor's number, so this looks for it. */
    private UnixDomainSocketAddress addressInOpenFolder() throws IOException {
        Path folder = folder().toRealPath();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                if (leadsTo(descriptor, folder)) {
                    return UnixDomainSocketAddress.of(descriptor.resolve(NAME));
                }
            }
        }
        throw new IOException(folder + " was moved while it was open");
    }

    private static boolean leadsTo(Path descriptor, Path folder) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).equals(folder);
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }
}
