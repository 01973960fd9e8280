package dev.slotgate.cli.prepare;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.EventJson;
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
        try (Connection connection = new Connection(Instance.require())) {
            Result result =
                    connection.await(request.getId(), connection.client().send(request));
            if (json) {
                cli.getOut().println(EventJson.of(result));
            } else {
                printChanges(result, new ResultPrinter(cli.getOut()));
                new ResultPrinter(cli.getErr()).explain(result);
            }
            return ExitCode.of(result);
        }
    }

    private static void printChanges(Result result, ResultPrinter out) {
        for (ModeChange change : result.getChanges()) {
            String before = change.getBefore() == null ? "new " : change.getBefore();
            out.line(before + " -> " + change.getAfter() + "  " + change.getPath());
        }
        if (result.getStatus() == Status.SUCCEEDED && result.getChanges().isEmpty()) {
            out.line("nothing to change");
        }
    }
}
