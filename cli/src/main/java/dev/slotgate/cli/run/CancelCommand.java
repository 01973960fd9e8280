package dev.slotgate.cli.run;

import dev.slotgate.cli.Exchange;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "cancel",
        sortOptions = false,
        description = {"End a launch that is running, queued or still on its way.", "Name the launch's own owner.%n"},
        footer = {"%nExample:", "  slotgate cancel --user alice --target step-42"})
public final class CancelCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--target", paramLabel = "ID", description = "The launch's id.")
    @Nullable
    String flagged;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The same as --target.")
    @Nullable
    String positional;

    @Mixin
    RequestFlags common = new RequestFlags();

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        if ((flagged == null) == (positional == null)) {
            throw new ParameterException(cli, "name one launch to cancel, with --target ID");
        }
        Request request = common.request(Kind.CANCEL, cli)
                .setTarget(flagged == null ? positional : flagged)
                .build();
        return Exchange.run(
                cli, request, json, (result, out) -> out.line("accepted the cancellation of " + request.getTarget()));
    }
}
