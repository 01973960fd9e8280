package dev.slotgate.cli.run;

import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.terminal.DetachKey;
import dev.slotgate.cli.terminal.LocalLauncher;
import dev.slotgate.events.Request;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Supplier;
import picocli.CommandLine;

/** One launch on an instance, in the foreground. */
record InstanceRun(Instance instance, CommandLine cli, boolean json, DetachKey detachKey) {
    /** Returns the exit code. */
    int run(Request request) throws IOException {
        Instant sent = Instant.now();
        try (Interrupt interrupt = new Interrupt();
                Connection connection = new Connection(instance)) {
            Supplier<Request> cancellation = () -> Cancellation.of(request, instance.bus(), sent);
            return request.getTerminal() && !json
                    ? new TerminalLaunch(connection, LocalLauncher.locate(), cli, detachKey.code(cli))
                            .run(request, interrupt, cancellation)
                    : new Launch(connection, cli, json).run(request, interrupt, cancellation);
        }
    }
}
