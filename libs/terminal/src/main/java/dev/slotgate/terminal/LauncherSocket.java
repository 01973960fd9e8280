package dev.slotgate.terminal;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The socket in a launcher's state folder. An address holds about a hundred bytes, so both ends reach it through a
 * descriptor of its folder, however long the path.
 */
public record LauncherSocket(Path state) {

    public Path path() {
        return folder().resolve(SocketFolder.SOCKET);
    }

    /** Replaces the socket of an earlier launcher. The caller must hold the state folder's lock. */
    public ServerSocketChannel listen() throws IOException {
        Files.deleteIfExists(path());
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        // The folder keeps others out until the socket has its own mode.
        try (SocketFolder folder = SocketFolder.create(folder())) {
            server.bind(folder.address());
            Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("rw-------"));
            return server;
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    public MessageChannel connect() throws IOException {
        try (SocketFolder folder = new SocketFolder(folder())) {
            return new MessageChannel(SocketChannel.open(folder.address()));
        }
    }

    private Path folder() {
        return state.resolve("terminals");
    }
}
