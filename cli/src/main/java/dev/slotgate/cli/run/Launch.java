package dev.slotgate.cli.run;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.client.OutputListener;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.EventJson;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One launch in the foreground. Its output becomes this process's own, byte for byte. */
final class Launch implements OutputListener {
    private final OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    private final OutputStream stderr = new FileOutputStream(FileDescriptor.err);
    private final CompletableFuture<Boolean> readerLeft = new CompletableFuture<>();
    private final Connection connection;
    private final CommandLine cli;
    private final boolean json;

    private volatile long dropped;

    Launch(Connection connection, CommandLine cli, boolean json) {
        this.connection = connection;
        this.cli = cli;
        this.json = json;
    }

    /** Returns the exit code. A signal cancels the launch, and so does a reader that closes the pipe. */
    int run(Request request, Interrupt interrupt, Supplier<Request> cancellation) {
        Runnable cancel = () -> {
            var unused = connection.client().send(cancellation.get());
        };
        if (!interrupt.onSignal(cancel)) {
            return ExitCode.CANCELLED;
        }
        var unused = readerLeft.thenRun(cancel);
        Result result = connection.await(
                request.getId(),
                json ? connection.client().send(request) : connection.client().send(request, this));
        if (readerLeft.isDone()) {
            return ExitCode.BROKEN_PIPE;
        }
        if (json) {
            cli.getOut().println(EventJson.of(result));
        } else {
            ResultPrinter printer = new ResultPrinter(cli.getErr());
            if (dropped > 0) {
                printer.line(
                        "slotgate: " + dropped + " bytes of output were dropped; have the step write them to a file");
            }
            printer.explain(result);
        }
        int code = ExitCode.of(result);
        return code == ExitCode.OK && dropped > 0 ? ExitCode.FAULT : code;
    }

    @Override
    public void output(Stream stream, byte[] bytes) {
        try {
            (stream == Stream.STDOUT ? stdout : stderr).write(bytes);
        } catch (IOException e) {
            readerLeft.complete(true);
        }
    }

    @Override
    public void dropped(long bytes) {
        dropped = bytes;
    }
}
