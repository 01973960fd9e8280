package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Suggestion;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "suggest",
        description = {
            "Print the smallest addition to a request that would end its denials.",
            "It is YAML, as send takes it. Read it before you grant it: the step chose what to try.%n"
        },
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit suggest verify-42"})
final class SuggestCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "ID", description = "The request's id.")
    String id = "";

    @Option(names = "--json", description = "Print one object with the lists read, write, egress and commands.")
    boolean json;

    @Mixin
    ServiceFlags service = new ServiceFlags();

    @Override
    public Integer call() {
        JsonNode trace = service.connect()
                .trace(id, false)
                .orElseThrow(() -> new Fault("the audit trail has no request \"" + id + "\""));
        List<Denial> denials = EventJson.readAll(Denial.class, trace.path("denials"));
        Suggestion suggestion = Suggestion.of(denials);
        PrintWriter out = spec.commandLine().getOut();
        (json ? List.of(EventJson.of(suggestion)) : suggestion.lines()).forEach(out::println);

        ResultPrinter err = new ResultPrinter(spec.commandLine().getErr());
        long left = denials.stream()
                .filter(denial -> denial.getRemedy() == null && !denial.getExpected())
                .count();
        if (left > 0) {
            err.line("slotgate: no addition ends %d of its denials; slotgate audit trace has their fixes"
                    .formatted(left));
        } else if (suggestion.lines().isEmpty()) {
            err.line("slotgate: nothing that it needs was denied");
        }
        return ExitCode.OK;
    }
}
