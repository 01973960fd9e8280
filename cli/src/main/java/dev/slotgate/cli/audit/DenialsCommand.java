package dev.slotgate.cli.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "denials",
        description = "List refusals and denied calls with their fixes, oldest first.%n",
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit denials --user alice --code NO_GRANT --since 2h"})
final class DenialsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--request", paramLabel = "ID", description = "Only this request's.")
    @Nullable
    String request;

    @Option(names = "--user", paramLabel = "USER", description = "Only this owner's.")
    @Nullable
    String user;

    @Option(names = "--host", paramLabel = "HOST", description = "Only this host's.")
    @Nullable
    String host;

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Only of requests with this label.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--code", paramLabel = "CODE", description = "Only with this code, such as NO_GRANT.")
    @Nullable
    String code;

    @Option(
            names = "--path",
            paramLabel = "PATH",
            description = "Only this path and what lies in it, resolved or as written. Orders by path.")
    @Nullable
    String path;

    @Option(
            names = "--destination",
            paramLabel = "NAME[:PORT]",
            description = "Only this host, on any port unless one is given.")
    @Nullable
    String destination;

    @Option(names = "--since", paramLabel = "WHEN", converter = Since.class, description = Since.HELP)
    @Nullable
    Instant since;

    @Option(names = "--until", paramLabel = "WHEN", converter = Since.class, description = "Only before then.")
    @Nullable
    Instant until;

    @Option(names = "--noise", description = "List routine probes too.")
    boolean noise;

    @Mixin
    RowPrinter listing = new RowPrinter();

    @Mixin
    ServiceFlags service = new ServiceFlags();

    Search search() {
        return new Search("denials")
                .with("request", request)
                .with("user", user)
                .with("host", host)
                .with("code", code)
                .with("path", path)
                .with("destination", destination)
                .with("since", since)
                .with("until", until)
                .with("noise", noise)
                .withLabels(labels, spec);
    }

    @Override
    public Integer call() {
        Search search = search();
        return listing.print(service.connect().all(search), TrailPrinter::denial);
    }
}
