package dev.slotgate.cli.audit;

import dev.slotgate.cli.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "rebuild",
        description = {
            "Make the audit store again, from the topic.",
            "Returns when the store is whole. Rows that the topic no longer holds are carried over.%n"
        },
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit rebuild"})
final class RebuildCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", description = "Report as one JSON object.")
    boolean json;

    @Mixin
    ServiceFlags service = new ServiceFlags();

    @Override
    public Integer call() {
        service.connect().rebuild();
        spec.commandLine().getOut().println(json ? "{\"rebuilt\":true}" : "The audit store is rebuilt.");
        return ExitCode.OK;
    }
}
