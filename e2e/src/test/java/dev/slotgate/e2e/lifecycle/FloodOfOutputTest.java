package dev.slotgate.e2e.lifecycle;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FloodOfOutputTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    void runThatLosesOutputDoesNotExitWithZero() {
        try (Instance instance = Instance.start(site)) {
            Exited run = instance.cli("run", "--", "head", "-c", "70000000", "/dev/zero")
                    .under("bash", "-c", "set -o pipefail; \"$@\" | wc -c", "bash")
                    .run();

            assertThat(run.code()).isEqualTo(125);
            assertThat(run.stderr())
                    .contains(70_000_000 - Long.parseLong(run.stdout().strip()) + " bytes of output were dropped");
        }
    }

    @NeedsRoot
    @Test
    void outputLeavesASmallDiskRoomForResultsAndForLaterOutput() throws IOException {
        // The tests' own client reads its settings outside the namespace, so only the broker's folder is small.
        Instance.start(site).close();
        Path broker = site.home().resolve("broker");
        try (Instance instance = Instance.start(site, up -> onDiskOf("200m", broker, up))) {
            assertThat(Stream.generate(() -> Draft.launch(instance.client(), "head", "-c", "60000000", "/dev/urandom")
                                    .start())
                            .limit(4)
                            .toList())
                    .allSatisfy(result -> assertResult(result.join()).succeeded());

            Waits.await("room for output")
                    .until(() ->
                            instance.cli("run", "--", "seq", "300000").run().code() == 0);
            assertThat(instance.process().isAlive()).isTrue();
        }
    }

    @NeedsRoot
    @Test
    void fullDiskIsNamed() throws IOException {
        Exited up = onDiskOf("1m", Files.createDirectories(site.home()), Checkout.slotgate(site.home(), "up"))
                .run();

        assertThat(up.code()).isEqualTo(125);
        assertThat(up.stderr()).contains("the disk that holds " + site.home() + " is full");
    }

    private static Command onDiskOf(String size, Path folder, Command command) {
        String mount = "mount -t tmpfs -o mode=700,size=" + size + " tmpfs \"$0\" && exec \"$@\"";
        return command.under("unshare", "--mount", "sh", "-c", mount, folder);
    }
}
