package dev.slotgate.cli.browser;

import dev.slotgate.cli.Exchange;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.Request;
import dev.slotgate.events.Scope;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Transport;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "open",
        sortOptions = false,
        description = {"Open a browser scope, or renew its lease.", "Prints its folder and its staging folder.%n"},
        footer = {"%nExample:", "  slotgate scope open --user alice --connection tab-1 --transport headless"})
final class OpenCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--transport",
            required = true,
            paramLabel = "extension|headless",
            description = "Only headless scopes count against the host's capacity.")
    String transport = "";

    @Option(
            names = {"--lease", "--lease-seconds", "--leaseSeconds"},
            paramLabel = "SECONDS",
            description = "When the scope closes by itself. Default: 86400.")
    @Nullable
    Long leaseSeconds;

    @Mixin
    ScopeFlags scope = new ScopeFlags();

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        Request request = scope.request(Kind.OPEN_SCOPE, cli)
                .setTransport(RequestFlags.keyword(cli, "--transport", Transport.class, transport))
                .setLeaseSeconds(leaseSeconds)
                .build();
        return Exchange.run(cli, request, scope.json, (result, out) -> {
            Scope opened = Objects.requireNonNull(result.getScope(), "the result names no scope");
            out.line("opened " + opened.getName());
            out.fact("folder", opened.getDir());
            out.fact("staging", opened.getStagingDir());
        });
    }
}
