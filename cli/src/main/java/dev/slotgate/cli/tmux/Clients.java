package dev.slotgate.cli.tmux;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.run.Cancellation;
import dev.slotgate.cli.run.Interrupt;
import dev.slotgate.cli.run.TerminalLaunch;
import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.cli.terminal.OwnTerminal;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs tmux clients within sessions, and makes their output and exit codes this process's own. */
final class Clients implements AutoCloseable {
    private final LocalLauncher launcher;
    private final SandboxScripts scripts;
    private final TmuxArguments arguments;
    private final CommandLine cli;
    private final OutputStream stdout;
    private @Nullable Connection connection;

    Clients(
            LocalLauncher launcher,
            SandboxScripts scripts,
            TmuxArguments arguments,
            CommandLine cli,
            OutputStream stdout) {
        this.launcher = launcher;
        this.scripts = scripts;
        this.arguments = arguments;
        this.cli = cli;
        this.stdout = stdout;
    }

    /** Made when it is first needed, so that what the launcher alone can answer is quick. */
    Connection connection() {
        if (connection == null) {
            connection = new Connection(Instance.require());
        }
        return connection;
    }

    List<String> flags() {
        return Stream.concat(arguments.clientFlags().stream(), arguments.control() ? Stream.of("-C") : Stream.empty())
                .toList();
    }

    /** Returns the exit code, or empty if the session has gone. One that attaches gets the caller's terminal, or its stdin in control mode. */
    OptionalInt run(TmuxSession session, SandboxScripts.Script script, List<TmuxCall> calls) throws IOException {
        if (!arguments.control() && calls.stream().anyMatch(TmuxCall::attaches) && OwnTerminal.isInteractive()) {
            Request request = session.within(script).setTerminal(true).build();
            try (Interrupt interrupt = new Interrupt()) {
                return OptionalInt.of(new TerminalLaunch(connection(), launcher, cli, OptionalInt.empty())
                        .run(request, interrupt, () -> Cancellation.of(request)));
            }
        }
        boolean reads = arguments.control() || calls.stream().anyMatch(TmuxCall::readsStdin);
        return show(ask(session, script, reads ? System.in : InputStream.nullInputStream(), stdout));
    }

    PipedClient.Reply ask(TmuxSession session, List<TmuxCall> calls, byte[] stdin, OutputStream output)
            throws IOException {
        return ask(session, scripts.client(arguments.clientFlags(), calls), new ByteArrayInputStream(stdin), output);
    }

    private PipedClient.Reply ask(
            TmuxSession session, SandboxScripts.Script script, InputStream stdin, OutputStream output)
            throws IOException {
        try (PipedClient client =
                new PipedClient(connection(), launcher, session.within(script).build(), stdin)) {
            return client.await(output);
        }
    }

    /** In the order of their names. */
    List<PipedClient> startInEach(List<TmuxSession> sessions, TmuxCall call) {
        SandboxScripts.Script script = scripts.client(arguments.clientFlags(), List.of(call));
        return sessions.stream()
                .sorted(Comparator.comparing(TmuxSession::name))
                .map(session -> new PipedClient(
                        connection(), launcher, session.within(script).build(), InputStream.nullInputStream()))
                .toList();
    }

    /** Runs it in all at once, and prints in the order of their names. Returns the highest exit code, or empty if all have gone. */
    OptionalInt runInEach(List<TmuxSession> sessions, TmuxCall call) throws IOException {
        IntStream.Builder codes = IntStream.builder();
        Set<String> complaints = new HashSet<>();
        for (PipedClient client : startInEach(sessions, call)) {
            try (client) {
                PipedClient.Reply reply = client.await(stdout);
                show(complaints.add(reply.stderr()) || reply.foundNoSession()
                                ? reply
                                : new PipedClient.Reply(reply.result(), ""))
                        .ifPresent(codes);
            }
        }
        return codes.build().max();
    }

    /** Prints what went wrong. Returns the exit code, or empty if the session has gone. */
    OptionalInt show(PipedClient.Reply reply) {
        if (reply.foundNoSession()) {
            return OptionalInt.empty();
        }
        cli.getErr().print(reply.stderr());
        if (!reply.succeeded()
                && !(Code.EXIT_NONZERO.name().equals(reply.result().getCode())
                        && reply.result().getDenials().isEmpty())) {
            new ResultPrinter(cli.getErr()).explain(reply.result());
        }
        return OptionalInt.of(ExitCode.of(reply.result()));
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
        }
    }
}
