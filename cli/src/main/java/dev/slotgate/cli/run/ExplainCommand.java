package dev.slotgate.cli.run;

import dev.slotgate.cli.Exchange;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Kind;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
        name = "explain",
        sortOptions = false,
        description = {
            "Ask whether a launch with these flags could read or write a path, or reach a destination.",
            "The kernel answers, in the real sandbox, and nothing is changed. Either answer exits 0.%n"
        },
        footer = {
            "%nExample:",
            "  slotgate explain --user alice --read Workflow/in --access write --path Workflow/in/a.pdf"
        })
public final class ExplainCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--path", paramLabel = "PATH", description = "The path in question.")
    @Nullable
    String flagged;

    @Parameters(arity = "0..1", paramLabel = "PATH", description = "The same as --path.")
    @Nullable
    String positional;

    @Option(names = "--destination", paramLabel = "NAME[:PORT]", description = "Ask about a host in place of a path.")
    @Nullable
    String destination;

    @Option(names = "--access", paramLabel = "read|write", description = "Default: read.")
    String access = Access.READ.word();

    @Mixin
    RequestFlags common = new RequestFlags();

    @Mixin
    LaunchFlags launch = new LaunchFlags();

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        CommandLine cli = spec.commandLine();
        if (Stream.of(flagged, positional, destination).filter(Objects::nonNull).count() != 1) {
            throw new ParameterException(cli, "name one path to explain, or a --destination");
        }
        Request request = launch.addTo(common.request(Kind.EXPLAIN, cli), cli)
                .setPath(flagged == null ? positional : flagged)
                .setDestination(destination)
                .setAccess(destination == null ? RequestFlags.keyword(cli, "--access", Access.class, access) : null)
                .build();
        return Exchange.run(cli, request, json, (result, out) -> {
            if (result.getDenials().isEmpty()) {
                out.line("nothing denies " + result.getAccount() + " "
                        + (destination == null
                                ? request.getAccess() + " access to " + request.getPath()
                                : "a connection to " + destination));
            }
        });
    }
}
