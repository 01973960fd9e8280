package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** If a power cut could lose the claim of a command that has started, a resend would run it twice. */
class DurableClaimTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    void nothingIsPreparedOrRunUntilTheDiskHasTheClaim() throws IOException {
        Path disk = site.root().resolve("hold-sync.so");
        Path source = Checkout.ROOT.resolve("e2e/src/test/c/hold-sync.c");
        Command.of("gcc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", disk, source)
                .run()
                .orFail();
        Path hold = site.root().resolve("hold");
        Path out = site.workspace().resolve("out");

        try (Instance instance =
                Instance.start(site, up -> up.env("LD_PRELOAD", disk).env("HOLD_SYNC", hold))) {
            Files.createFile(hold);
            CompletableFuture<Result> result = Draft.launch(instance.client(), "touch", out.resolve("ran"))
                    .write(out)
                    .start();
            Waits.await("the claim's sync").until(() -> Files.exists(site.root().resolve("hold.reached")));
            Waits.await("no sign of the launch").during(Duration.ofSeconds(1)).until(() -> !Files.exists(out));

            Files.delete(hold);

            assertResult(result.join()).succeeded();
            assertThat(out.resolve("ran")).exists();
        }
    }
}
