package dev.slotgate.e2e.denials;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import java.nio.file.Files;
import java.nio.file.Path;

/** Launches {@code calls.c}, a static program that makes raw system calls and prints their errnos. */
final class Calls {
    private Calls() {}

    /** The program, built on first use in the site's host root. */
    static Path program(Scenario scenario) {
        Path program = scenario.site().hostRoot().resolve("calls");
        if (!Files.exists(program)) {
            Path source = Checkout.ROOT.resolve("e2e/src/test/c/calls.c");
            Command.of("gcc", "-static", "-pthread", "-Wall", "-Wextra", "-Werror", "-o", program, source)
                    .run()
                    .orFail();
            Tree.set(program, Owner.CALLER, "0755");
        }
        return program;
    }

    /** The arguments are pairs: a call's name, then its path. */
    static Draft launch(Scenario scenario, Object... calls) {
        return scenario.launch(program(scenario)).arguments(calls).read(program(scenario));
    }

    static Denial onlyDenial(Result result) {
        assertThat(result.getDenials()).as("the denials of %s", result).hasSize(1);
        return result.getDenials().get(0);
    }
}
