package dev.slotgate.cli.prepare;

import dev.slotgate.cli.Exchange;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "prepare",
        sortOptions = false,
        description = {"Create or repair folders so that an account can write them.", "Lists each change.%n"},
        footer = {"%nExample:", "  slotgate prepare --user alice --write Workflow/invoices/out"})
public final class PrepareCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--write", required = true, paramLabel = "PATH", description = "A folder to make writable.")
    List<String> write = new ArrayList<>();

    @Mixin
    RequestFlags common = new RequestFlags();

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        Request request = common.request(Kind.PREPARE, cli).setWrite(write).build();
        return Exchange.run(cli, request, json, (result, out) -> {
            out.changes(result);
            if (result.getChanges().isEmpty()) {
                out.line("nothing to change");
            }
        });
    }
}
