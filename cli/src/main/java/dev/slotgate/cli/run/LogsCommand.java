package dev.slotgate.cli.run;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "logs",
        description = {
            "Print what a finished launch wrote to stdout and stderr.",
            "Its result holds the first and last 64 KiB of each. This needs the right to read results.%n"
        },
        sortOptions = false,
        footer = {"%nExample:", "  slotgate logs verify-42 | tail"})
public final class LogsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "ID", description = "The launch's id.")
    String id = "";

    @Option(names = "--host", paramLabel = "HOST", description = "Needed only if several hosts ran that id.")
    @Nullable
    String host;

    @Override
    public Integer call() {
        Map<String, Result> byHost = find(Instance.require().bus());
        if (byHost.size() != 1) {
            throw new Fault(
                    byHost.isEmpty()
                            ? "no launch \"%s\" has finished, or its result is no longer kept: see slotgate audit trace"
                                    .formatted(id)
                            : "\"%s\" ran on %s: name one with --host"
                                    .formatted(id, String.join(" and ", byHost.keySet())));
        }
        Result result = byHost.values().iterator().next();
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        out.print(result.getStdout());
        out.flush();
        err.print(result.getStderr());
        if (result.getTruncated()) {
            err.println("slotgate: it printed %d and %d bytes, of which the middle was not kept"
                    .formatted(result.getStdoutBytes(), result.getStderrBytes()));
        }
        return ExitCode.OK;
    }

    /** A resend's result repeats the first, and a refusal means that nothing ran. */
    private Map<String, Result> find(Bus bus) {
        Map<String, Result> byHost = new TreeMap<>();
        Codec codec = new Codec(new SchemaTopic(bus));
        try {
            TopicScan.read(bus, Topic.RESULTS, record -> {
                if (id.equals(record.key()) && record.value() != null) {
                    Result result = decode(codec, record.value());
                    if (result.getStatus() != Status.REFUSED
                            && Kind.LAUNCH.word().equalsIgnoreCase(result.getKind())
                            && (host == null || host.equals(result.getHost()))) {
                        byHost.put(String.valueOf(result.getHost()), result);
                    }
                }
            });
        } catch (KafkaException e) {
            throw new Fault("cannot read " + Topic.RESULTS.name(), e);
        }
        return byHost;
    }

    private static Result decode(Codec codec, byte[] bytes) {
        try {
            return codec.decode(Result.class, bytes);
        } catch (UndecodableException e) {
            throw new Fault("a result with that id cannot be read", e);
        }
    }
}
