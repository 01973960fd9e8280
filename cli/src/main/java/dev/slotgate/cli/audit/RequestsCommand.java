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
        name = "requests",
        description = "Find requests without knowing their ids, oldest first.%n",
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit requests --label workflow=invoices --status FAILED"})
final class RequestsCommand implements Callable<Integer> {
    /** A result's statuses, after the two of a request that has none yet. */
    enum State {
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        REFUSED,
        TIMED_OUT,
        CANCELLED,
        INTERRUPTED
    }

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--label", paramLabel = "K=V", description = "Only with this label. Repeat it to require several.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--user", paramLabel = "USER", description = "Only this owner's.")
    @Nullable
    String user;

    @Option(names = "--host", paramLabel = "HOST", description = "Only on this host.")
    @Nullable
    String host;

    @Option(names = "--code", paramLabel = "CODE", description = "Only with a result that has this code.")
    @Nullable
    String code;

    @Option(names = "--within", paramLabel = "ID", description = "Only the commands within this launch.")
    @Nullable
    String within;

    @Option(names = "--status", paramLabel = "STATUS", description = "One of ${COMPLETION-CANDIDATES}.")
    @Nullable
    State status;

    @Option(names = "--since", paramLabel = "WHEN", converter = Since.class, description = Since.HELP)
    @Nullable
    Instant since;

    @Option(names = "--until", paramLabel = "WHEN", converter = Since.class, description = "Only before this.")
    @Nullable
    Instant until;

    @Mixin
    RowPrinter listing = new RowPrinter();

    @Mixin
    ServiceFlags service = new ServiceFlags();

    Search search() {
        return new Search("requests")
                .with("user", user)
                .with("status", status)
                .with("host", host)
                .with("code", code)
                .with("within", within)
                .with("since", since)
                .with("until", until)
                .withLabels(labels, spec);
    }

    @Override
    public Integer call() {
        Search search = search();
        return listing.print(service.connect().all(search), TrailPrinter::request);
    }
}
