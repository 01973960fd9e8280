package dev.slotgate.e2e.reliability;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A launch that writes a line to a file of its own as it begins, and another as it ends. That file is the truth. */
final class Step {
    static final List<String> NEVER_RAN = List.of();
    static final List<String> CUT_SHORT = List.of("began");
    static final List<String> RAN_ONCE = List.of("began", "ended");

    private static final String JOURNAL = "journal";
    private static final String UNGRANTED = "ungranted.txt";

    private final Draft launch;
    private final Path file;

    Step(Fleet fleet, String host, String script) {
        Path workspace = fleet.site().workspace();
        launch = Draft.launch(
                        fleet.client(),
                        "sh",
                        "-c",
                        "echo began >> $1; (" + script
                                + "); status=$?; echo ended >> $1; echo $$ $(date +%N); exit $status")
                .write(JOURNAL)
                .with(fields -> fields.setHost(host));
        file = workspace.resolve(JOURNAL).resolve(launch.id());
        launch.arguments("sh", file, workspace.resolve(UNGRANTED));
    }

    static void furnish(Site site) {
        Tree.folder(site.workspace().resolve(JOURNAL), Owner.SHARED, "2770");
        Tree.file(site.workspace().resolve(UNGRANTED), Owner.SHARED, "0644", "");
    }

    static Step quick(Fleet fleet, String host) {
        return new Step(fleet, host, "true");
    }

    /** Meets one runtime denial, and succeeds. */
    static Step denied(Fleet fleet, String host) {
        return new Step(fleet, host, "cat $2 || true");
    }

    /** Runs until it is released, and then meets one runtime denial. */
    static Step held(Fleet fleet, String host) {
        return new Step(fleet, host, "until test -e $1.go; do sleep 0.1; done; cat $2 || true");
    }

    /** The lines of every step so far, by file. */
    static Map<Path, List<String>> journal(Site site) throws IOException {
        try (Stream<Path> files = Files.list(site.workspace().resolve(JOURNAL))) {
            return files.collect(Collectors.toMap(each -> each, Step::read));
        }
    }

    Draft launch() {
        return launch;
    }

    Result send() {
        return launch.send();
    }

    /** Returns once the command runs. */
    CompletableFuture<Result> begin() {
        CompletableFuture<Result> result = launch.start();
        awaitLines(CUT_SHORT);
        return result;
    }

    void release() {
        Tree.file(Path.of(file + ".go"), Owner.SHARED, "0644", "");
    }

    void awaitLines(List<String> expected) {
        Waits.await("the lines " + expected).until(this::lines, expected::equals);
    }

    List<String> lines() {
        return read(file);
    }

    private static List<String> read(Path file) {
        try {
            return Files.exists(file) ? Files.readAllLines(file) : NEVER_RAN;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
