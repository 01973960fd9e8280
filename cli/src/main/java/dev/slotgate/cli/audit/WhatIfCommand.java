package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.policy.CheckCommand;
import dev.slotgate.events.Decision;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.schemas.EventJson;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "what-if",
        description = {
            "List the past requests that a policy would decide differently.",
            "Nothing runs, and the policy in force stays.%n"
        },
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit what-if --policy proposal.yaml --since 7d"})
final class WhatIfCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--policy", paramLabel = "FILE", required = true, description = "The policy to try.")
    Path policy = Path.of("");

    @Option(names = "--since", paramLabel = "WHEN", converter = Since.class, description = Since.HELP)
    @Nullable
    Instant since;

    @Option(names = "--fail-on-change", description = "Exit 1 if any decision differs.")
    boolean failOnChange;

    @Mixin
    RowPrinter listing = new RowPrinter();

    @Mixin
    ServiceFlags service = new ServiceFlags();

    @Override
    public Integer call() {
        WhatIf whatIf;
        try {
            whatIf = new WhatIf(PolicyFile.read(policy));
        } catch (PolicyException broken) {
            broken.problems()
                    .forEach(problem -> spec.commandLine().getErr().println(CheckCommand.describe(policy, problem)));
            return ExitCode.USAGE;
        }
        AtomicLong compared = new AtomicLong();
        AtomicLong differing = new AtomicLong();
        Stream<JsonNode> differences = service.connect()
                .all(new Search("decisions").with("since", since))
                .flatMap(json -> {
                    Optional<WhatIf.Difference> difference = whatIf.compare(EventJson.read(Decision.class, json));
                    compared.incrementAndGet();
                    differing.addAndGet(difference.isPresent() ? 1 : 0);
                    return difference.stream();
                })
                .map(WhatIfCommand::row);
        int exit = listing.print(differences, TrailPrinter::difference);
        if (exit != ExitCode.OK) {
            return exit;
        }
        spec.commandLine()
                .getErr()
                .println("slotgate: compared %d %s, and %d would be decided differently"
                        .formatted(compared.get(), compared.get() == 1 ? "request" : "requests", differing.get()));
        return failOnChange && differing.get() > 0 ? ExitCode.FAILED : ExitCode.OK;
    }

    private static JsonNode row(WhatIf.Difference difference) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", difference.id())
                .put("before", difference.before())
                .put("after", difference.after())
                .put("user", difference.user())
                .put("message", difference.message());
    }
}
