package dev.slotgate.cli.up;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "up",
        sortOptions = false,
        description = {
            "Run a broker and all services in one process.",
            "Listens on loopback, keeps its state in SLOTGATE_HOME, and stops on SIGTERM or Ctrl-C.%n"
        },
        footer = {"%nExample:", "  slotgate up --policy policy.yaml --port 0 --http-port 0"})
public final class UpCommand implements Callable<Integer> {
    private static final int LAST_PORT = 65_535;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "Default: policy.yaml in the state folder, where a starter is written.")
    @Nullable
    Path policy;

    @Option(names = "--port", paramLabel = "N", description = "The broker's port; 0 picks one. Default: 9092.")
    int port = 9092;

    @Option(names = "--http-port", paramLabel = "N", description = "The console's port; 0 picks one. Default: 8080.")
    int httpPort = 8080;

    /** For a temporary instance, which must not outlive the command that started it. */
    @Option(names = "--lifeline", hidden = true)
    boolean lifeline;

    @Override
    public Integer call() throws IOException {
        CommandLine cli = spec.commandLine();
        if (Math.min(port, httpPort) < 0 || Math.max(port, httpPort) > LAST_PORT) {
            throw new ParameterException(cli, "--port and --http-port take a number from 0 to " + LAST_PORT);
        }
        if (port != 0 && port == httpPort) {
            throw new ParameterException(cli, "--port and --http-port must differ");
        }
        if (lifeline) {
            Lifeline.hold();
        }
        Server server = ServiceLoader.load(Server.class)
                .findFirst()
                .orElseThrow(() -> new Fault("this class path holds no server: run 'up' through the slotgate script"));
        return server.serve(new Server.Options(policy, port, httpPort, lifeline), cli.getOut(), cli.getErr());
    }
}
