package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.schemas.Text;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "trace",
        description = "Show one request: its decision, the grants as enforced, mode changes, denials and result.%n",
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit trace verify-42"})
final class TraceCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "ID", description = "The request's id.")
    String id = "";

    @Option(names = "--noise", description = "List routine probes too.")
    boolean noise;

    @Mixin
    RowPrinter listing = new RowPrinter();

    @Mixin
    ServiceFlags service = new ServiceFlags();

    @Override
    public Integer call() {
        Optional<JsonNode> trace = service.connect().trace(id, noise);
        if (trace.isEmpty() && !listing.json) {
            spec.commandLine()
                    .getErr()
                    .println(Text.printable("slotgate: the audit trail has no request \"" + id + "\""));
        }
        return listing.print(trace.stream(), TrailPrinter::trace);
    }
}
