package dev.slotgate.unprivileged;

import dev.slotgate.images.ImageServer;
import dev.slotgate.proxy.EgressServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Listens in the folders {@code egress} and, if that exists, {@code images} of its working folder, gives up root, and prints
 * one line. It ends when its input does.
 */
public final class UnprivilegedMain {
    private UnprivilegedMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> {
            System.err.println("slotgate: the unprivileged process failed: " + cause);
            Runtime.getRuntime().halt(1);
        });
        Thread lifeline = new Thread(UnprivilegedMain::haltWithParent, "lifeline");
        lifeline.start();
        // Native libraries are unpacked here, as /tmp may be noexec.
        Stream.of("io.netty.native.workdir", "jffi.extract.dir")
                .forEach(name -> System.setProperty(name, System.getProperty("user.dir")));
        // Netty would look for a network card to name its channels by, and warn if there is none.
        System.setProperty("io.netty.machineId", "00:00:00:00:00:00");
        Privileges privileges = new Privileges();
        privileges.leaveTheTerminal();

        EgressServer egress = new EgressServer(Path.of("egress"));
        Optional<ServerSocketChannel> images = listenForImages(Path.of("images"));
        if (privileges.areRoots()) {
            Preloading.forEgress();
            if (images.isPresent()) {
                Preloading.forImages();
            }
            privileges.giveUp();
        }

        egress.serve();
        System.out.println("ready");
        if (images.isPresent()) {
            ImageServer.serve(images.get());
        }
        lifeline.join();
    }

    private static Optional<ServerSocketChannel> listenForImages(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return Optional.empty();
        }
        Path socket = folder.resolve("socket");
        Files.deleteIfExists(socket);
        return Optional.of(
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket)));
    }

    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().halt(0);
    }
}
