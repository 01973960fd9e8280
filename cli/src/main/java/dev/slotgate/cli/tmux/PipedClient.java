package dev.slotgate.cli.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One tmux client that runs within a session, with its standard streams on the launcher's socket. Closing this cancels it. */
final class PipedClient implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;

    /** How it ended. Its stdout has been passed on. */
    record Reply(Result result, String stderr) {
        /** Whether the session had ended, or was only just starting. */
        boolean foundNoSession() {
            return Code.UNKNOWN_TARGET.name().equals(result.getCode())
                    || result.getStatus() == Status.CANCELLED
                    || (!succeeded()
                            && Stream.of("no server running", "error connecting to", "server exited")
                                    .anyMatch(stderr::startsWith));
        }

        boolean succeeded() {
            return result.getStatus() == Status.SUCCEEDED;
        }
    }

    private final Connection connection;
    private final MessageChannel line;
    private final String id;
    private final CompletableFuture<Result> pending;

    PipedClient(Connection connection, LocalLauncher launcher, Request request, InputStream stdin) {
        this.connection = connection;
        this.id = request.getId();
        this.line = launcher.pipe(id);
        this.pending = connection.client().send(request);
        // A request that is refused never gets the pipes, so nothing else would close them.
        var unused = pending.whenComplete((result, failure) -> leave());
        Thread feeder = new Thread(() -> feed(stdin), "stdin");
        feeder.setDaemon(true);
        feeder.start();
    }

    Reply await(OutputStream stdout) throws IOException {
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        for (Optional<Message> next = receive(); next.isPresent(); next = receive()) {
            if (next.get() instanceof Message.Printed printed) {
                (printed.onStderr() ? stderr : stdout).write(printed.bytes());
            }
        }
        return new Reply(connection.await(id, pending), stderr.toString(UTF_8));
    }

    private Optional<Message> receive() {
        try {
            return line.receive();
        } catch (IOException resetWithInputUnread) {
            return Optional.empty();
        }
    }

    private void feed(InputStream stdin) {
        byte[] chunk = new byte[CHUNK_BYTES];
        try {
            for (int count = stdin.read(chunk); count > 0; count = stdin.read(chunk)) {
                line.send(new Message.Input(Arrays.copyOf(chunk, count)));
            }
            line.send(new Message.EndInput());
        } catch (IOException e) {
            leave();
        }
    }

    private void leave() {
        try {
            line.finishSending();
        } catch (IOException alreadyParted) {
            // The result says how it ended.
        }
    }

    @Override
    public void close() throws IOException {
        line.close();
    }
}
