package dev.slotgate.launcher.terminals;

import dev.slotgate.terminal.LauncherSocket;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on the launcher's socket. Whatever the file's mode has become, it serves only the launcher's own uid. */
public final class TerminalServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TerminalServer.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "slotgate-terminal");
        thread.setDaemon(true);
        return thread;
    });
    private final LauncherSocket socket;
    private final String host;
    private final RunningLaunches launches;
    private final ServerSocketChannel server;
    private final UserPrincipal owner;

    public TerminalServer(LauncherSocket socket, String host, RunningLaunches launches) throws IOException {
        this.socket = socket;
        this.host = host;
        this.launches = launches;
        this.server = socket.listen();
        this.owner = Files.getOwner(socket.path());
        threads.execute(this::acceptAll);
    }

    private void acceptAll() {
        while (server.isOpen()) {
            try {
                SocketChannel client = server.accept();
                threads.execute(() -> serve(client));
            } catch (IOException e) {
                if (server.isOpen()) {
                    LOG.warn("Terminal socket could not accept cause={}", e.toString());
                    LockSupport.parkNanos(PAUSE.toNanos());
                }
            }
        }
    }

    private void serve(SocketChannel client) {
        try (MessageChannel line = new MessageChannel(client)) {
            UserPrincipal peer =
                    client.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
            if (peer.equals(owner)) {
                answer(line, peer.getName());
            } else {
                LOG.warn("Terminal socket refused a caller peer={}", peer.getName());
                line.send(new Message.Failure("only the launcher's owner, " + owner.getName()
                        + ", may reach its launches, and you are " + peer.getName()));
            }
        } catch (IOException e) {
            LOG.debug("Terminal client left cause={}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void answer(MessageChannel line, String peer) throws IOException, InterruptedException {
        Optional<Message> request = line.receive();
        try {
            if (request.isPresent()) {
                new Conversation(line, peer, host, launches, threads).answer(request.get());
            }
        } catch (UnreachableException e) {
            line.send(new Message.Failure(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            LOG.error("Terminal request failed peer={}", peer, e);
            line.send(new Message.Failure("the launcher failed: " + e));
        }
    }

    /** Call it once the steps have ended. Their viewers get a moment to hear of it. */
    @Override
    public void close() {
        try {
            server.close();
            Files.deleteIfExists(socket.path());
            threads.shutdown();
            if (!threads.awaitTermination(PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
                threads.shutdownNow();
            }
        } catch (IOException e) {
            LOG.warn("Terminal socket was not removed cause={}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
