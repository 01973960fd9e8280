package dev.slotgate.cli.run;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.terminal.Attachment;
import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import picocli.CommandLine;

/** One launch in the foreground, attached to its terminal from the first byte. */
public record TerminalLaunch(Connection connection, LocalLauncher launcher, CommandLine cli, OptionalInt detachKey) {

    /** Returns the exit code. A signal cancels the launch, and so does a reader that closes the pipe. */
    public int run(Request request, Interrupt interrupt, Supplier<Request> cancellation) throws IOException {
        Runnable cancel = () -> {
            var unused = connection.client().send(cancellation.get());
        };
        ResultPrinter err = new ResultPrinter(cli.getErr());
        try (Attachment attachment = Attachment.expecting(launcher, request.getId(), request.getHost(), detachKey)) {
            if (!interrupt.onSignal(cancel)) {
                return ExitCode.CANCELLED;
            }
            CompletableFuture<Result> pending = connection.client().send(request);
            // A refused launch, or one that ended long ago, opens no terminal to wait for.
            var unused = pending.whenComplete((result, failure) -> attachment.leave());
            Attachment.Parting parting = attachment.run(err);
            if (parting instanceof Attachment.Parting.Detached) {
                return ExitCode.OK;
            }
            boolean readerLeft = parting instanceof Attachment.Parting.ReaderLeft;
            if (readerLeft) {
                cancel.run();
            }
            Result result = connection.await(request.getId(), pending);
            if (readerLeft) {
                return ExitCode.BROKEN_PIPE;
            }
            err.explain(result);
            return ExitCode.of(result);
        }
    }
}
