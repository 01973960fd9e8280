package dev.slotgate.e2e.lifecycle;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A launch that says when it has started, and then waits until the test lets it finish. */
final class Gate {
    private final Scenario scenario;
    private final Path folder;
    private final Draft launch;
    private CompletableFuture<Result> result;

    Gate(Scenario scenario, String user, String first) {
        this.scenario = scenario;
        this.folder = scenario.folder(UUID.randomUUID().toString(), Owner.SHARED, "2770");
        this.launch = scenario.sh(first + "\necho x >> started; until test -e go; do sleep 0.05; done", folder)
                .user(user)
                .cwd(folder)
                .write(folder);
    }

    Draft launch() {
        return launch;
    }

    Path folder() {
        return folder;
    }

    Gate send() {
        result = launch.start();
        return this;
    }

    Gate awaitStart() {
        Waits.await("the step's start").until(this::hasStarted);
        return this;
    }

    boolean hasStarted() {
        return Files.exists(folder.resolve("started"));
    }

    Result result() {
        return result.join();
    }

    Result finish() {
        Tree.file(folder.resolve("go"), Owner.SHARED, "0644", "");
        return result();
    }

    Result cancelAs(String user) {
        return Draft.of(scenario.instance().client(), Kind.CANCEL)
                .user(user)
                .with(fields -> fields.setTarget(launch.id()))
                .send();
    }

    /** The step's shells on the host, which all have its folder among their arguments. */
    List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(folder.toString()))
                .toList();
    }
}
