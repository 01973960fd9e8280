package dev.slotgate.cli.browser;

import dev.slotgate.cli.Exchange;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "close",
        sortOptions = false,
        description = {"Close a browser scope.", "Its launches are cancelled, and its folder is removed.%n"},
        footer = {"%nExample:", "  slotgate scope close --user alice --connection tab-1"})
final class CloseCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    ScopeFlags scope = new ScopeFlags();

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        Request request = scope.request(Kind.CLOSE_SCOPE, cli).build();
        return Exchange.run(
                cli, request, scope.json, (result, out) -> out.line("the scope of " + scope.connection + " is closed"));
    }
}
