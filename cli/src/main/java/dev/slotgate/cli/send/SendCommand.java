package dev.slotgate.cli.send;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.policy.reading.RequestReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description = {
            "Send requests from a file, and print one JSON result a line.",
            "A bad request gets a refused result. Exits 0 once every request has a result, whatever its status.%n"
        },
        footer = {
            "%nExample:",
            "  echo '{\"kind\": \"launch\", \"command\": [\"id\"]}' | slotgate send -",
        })
public final class SendCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--parallel",
            paramLabel = "N",
            description = "Keep N requests in flight, and print results as they come. Default: 1.")
    int parallel = 1;

    @Option(names = "--json", description = "Changes nothing: results are always JSON.")
    boolean json;

    @Parameters(paramLabel = "FILE", description = "JSON, JSON Lines or YAML; - streams JSON Lines from stdin.")
    String file = "";

    @Override
    public Integer call() throws IOException {
        if (parallel < 1) {
            throw new ParameterException(spec.commandLine(), "--parallel must be at least 1");
        }
        boolean streaming = file.equals("-");
        AtomicBoolean empty = new AtomicBoolean(true);
        try (InputStream in = streaming ? System.in : open(Path.of(file));
                Connection connection = new Connection(Instance.require())) {
            new Pipeline(connection, parallel, spec.commandLine().getOut()).run(sink -> {
                RequestReader reader = new RequestReader(sink.andThen(entry -> empty.set(false)));
                if (streaming) {
                    reader.stream(in);
                } else {
                    reader.read(file, in);
                }
            });
        }
        if (empty.get()) {
            spec.commandLine().getErr().println("slotgate: the input holds no request, so nothing was sent");
        }
        return ExitCode.OK;
    }

    private InputStream open(Path path) {
        if (Files.isDirectory(path)) {
            throw new ParameterException(spec.commandLine(), "cannot read requests: " + path + " is a folder");
        }
        try {
            return Files.newInputStream(path);
        } catch (IOException e) {
            throw new ParameterException(spec.commandLine(), "cannot read requests: " + Fault.describe(e), e);
        }
    }
}
