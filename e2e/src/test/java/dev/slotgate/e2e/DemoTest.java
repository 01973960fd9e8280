package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.schemas.Version;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code ./slotgate demo}, as a newcomer runs it. */
class DemoTest {
    private static final Pattern STARTING = Pattern.compile("throwaway instance in (\\S+)");

    @AutoClose
    private final Site site = new Site();

    private final Path scratch = Tree.folder(site.root().resolve("scratch"), Owner.CALLER, "1777");

    @NeedsRoot
    @Test
    void rootSeesAllSixIncidentsAndCanLookAroundUntilInterrupted() {
        try (Child demo = demo("--keep").start()) {
            Path home = Path.of(demo.awaitOutput(Pattern.compile("export SLOTGATE_HOME=(.+)\n"))
                    .group(1));

            assertThat(demo.log()).contains("6 of 6 incidents ended as they should", "2750 -> 2770");
            assertThat(home).startsWith(scratch);
            assertThat(Checkout.slotgate(home, "audit", "denials", "--json")
                            .run()
                            .orFail()
                            .jsonLines())
                    .extracting(denial -> denial.path("code").asText())
                    .containsExactlyInAnyOrder(
                            "SLOT_EXPLICIT_MISMATCH", "UNIX_PERMISSIONS", "NO_GRANT", "PRIVATE_MOUNT", "NETWORK");

            URI link =
                    URI.create(demo.awaitOutput(Pattern.compile("http://\\S+")).group());
            assertThat(Http.get(link).headers().firstValue("Set-Cookie")).isPresent();

            demo.signal("TERM");
            assertThat(demo.awaitExit().stderr()).isEmpty();
        }
        assertNothingIsLeft();
    }

    @Test
    void ordinaryAccountSeesFourFromTheUnpackedArchiveAndIsToldWhichNeedRoot() throws IOException {
        Path unpacked = Tree.folder(site.root().resolve("some folder"), Owner.CALLER, "0755");
        Path archive = Checkout.ROOT.resolve("dist/target/slotgate-" + Version.CURRENT + ".tar.gz");
        Command.of("tar", "-xf", archive, "--strip-components=1")
                .in(unpacked)
                .run()
                .orFail();
        Path runtime = Tree.folder(site.root().resolve("runtime"), Owner.CALLER, "0755");
        Files.createSymbolicLink(
                Tree.folder(runtime.resolve("bin"), Owner.CALLER, "0755").resolve("java"),
                Path.of(System.getProperty("java.home"), "bin/java"));

        Command demo = Command.of(unpacked.resolve("slotgate"), "demo")
                .in(site.root())
                .env("JAVA_HOME", runtime)
                .env("SLOTGATE_HOME", scratch.resolve("callers-home"))
                .env("TMPDIR", scratch);
        if (Owner.isRoot()) {
            demo.as(Owner.STRANGER);
        }

        assertThat(demo.run().orFail().stdout())
                .contains(
                        "SLOT_EXPLICIT_MISMATCH", "NO_GRANT", "PRIVATE_MOUNT", "4 of 6 incidents ended as they should")
                .contains("Unwritable output and Overridden ownership need root");
        assertNothingIsLeft();
    }

    @Test
    void wrongOutcomeFailsTheDemo() {
        try (Child demo = demo("--json").start()) {
            // Made while the instance starts. A link in the way of the logs changes both of the verifier's outcomes.
            Path folder = awaitFolder(demo);
            Path workspace = folder.resolve("workspace");
            Tree.link(workspace.resolve("build"), Tree.folder(workspace.resolve("elsewhere"), Owner.SHARED, "0755"));

            assertThat(demo.awaitExit().expect(1).jsonLines())
                    .filteredOn(verdict -> verdict.path("outcome").asText().equals("WRONG"))
                    .extracting(verdict -> verdict.path("incident").asText())
                    .containsExactly("Silent denial");
        }
        assertNothingIsLeft();
    }

    @Test
    void killedDemoLeavesNeitherFilesNorProcesses() {
        try (Child demo = demo().start()) {
            Path folder = awaitFolder(demo);
            demo.await("the instance", () -> Files.exists(folder.resolve("state/instance.lock")));

            demo.signal("KILL");

            // The folder is removed only after the instance has ended.
            Waits.await("the removal").untilAsserted(this::assertNothingIsLeft);
        }
    }

    private static Path awaitFolder(Child demo) {
        demo.await("the opening", () -> STARTING.matcher(demo.log()).find());
        return Path.of(
                STARTING.matcher(demo.log()).results().findFirst().orElseThrow().group(1));
    }

    private Command demo(Object... flags) {
        return Checkout.slotgate(scratch.resolve("callers-home"), "demo")
                .arguments(flags)
                .env("TMPDIR", scratch);
    }

    /** Not even the caller's state folder was made. */
    private void assertNothingIsLeft() {
        assertThat(scratch).isEmptyDirectory();
    }
}
