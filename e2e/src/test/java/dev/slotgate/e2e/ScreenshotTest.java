package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** A browser in the real sandbox saves a screenshot, and it reaches the workspace and the relay. */
@OnSharedInstance
class ScreenshotTest {
    /** Saves only when told to, once in each place, and stays up. */
    private static final String DAEMON = """
            touch up
            until [ -e go ]; do sleep 0.05; done
            cp page.png "$1/shot.png" 2> lost
            cp page.png "$BROWSER_ARTIFACTS_DIR/shot.png"
            touch saved
            exec sleep 600
            """;

    private static final String CHROMIUM = """
            exec chromium --headless --no-sandbox --disable-gpu --disable-quic --no-first-run \\
                --disable-background-networking --disable-component-update --disable-sync \\
                --user-data-dir="$TMPDIR/profile" --hide-scrollbars --window-size=800,600 \\
                --screenshot="$BROWSER_ARTIFACTS_DIR/page.png" "file://$1"
            """;

    @Test
    void daemonOlderThanItsStagingLosesTheSharedTmpButPublishesFromItsScope(Scenario scenario) throws Exception {
        byte[] page = Pictures.noise(32);
        Path work = scenario.folder("work");
        Tree.set(Files.write(work.resolve("page.png"), page), Owner.SHARED, "0644");
        Path shared = Path.of("/tmp", "slotgate-" + scenario.name());
        Path destination = scenario.path("site/shots/shot.png");
        CompletableFuture<Result> daemon;
        try (Connection browser = Connection.of(scenario, "daemon")) {
            Path staging = browser.open();
            daemon = browser.on(scenario.sh(DAEMON, shared)).outputs(work).start();
            Waits.await("the daemon").until(() -> Files.exists(work.resolve("up")));

            // Neither folder is one that existed when the daemon started.
            Files.delete(staging);
            assertThat(browser.open()).isEqualTo(staging);
            Tree.folder(shared, Owner.SHARED, "1777");
            Files.createFile(work.resolve("go"));
            Waits.await("the screenshots").until(() -> Files.exists(work.resolve("saved")));

            assertThat(shared).isEmptyDirectory();
            assertThat(work.resolve("lost")).content().contains("No such file or directory");
            assertResult(browser.publish("shot.png", destination)
                            .write(scenario.path("site"))
                            .send())
                    .succeeded();
            assertThat(destination).hasBinaryContent(page);
            assertThat(staging).isEmptyDirectory();
        } finally {
            Tree.delete(shared);
        }

        Result ended = daemon.join();
        assertResult(ended).returns(Status.CANCELLED, Result::getStatus);
        assertThat(ended.getDenials())
                .extracting(Denial::getCode, Denial::getErrno, Denial::getResolvedPath)
                .contains(tuple(
                        Code.PRIVATE_MOUNT.name(),
                        "ENOENT",
                        shared.resolve("shot.png").toString()));
        ended.getDenials().stream().limit(1).forEach(scenario.audit()::add);
    }

    @Test
    @NeedsRoot
    void chromiumsScreenshotReachesTheRelay(Scenario scenario) throws Exception {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "chromium"))),
                "chromium is not on PATH: install Debian's package of that name");
        Path page = scenario.file("page.html", """
                <body style="margin: 0; background: #123456"><div style="width: 100px; height: 100px; background: #fa8072">
                """);
        Map<String, ArtifactEvent> relayed = new ConcurrentHashMap<>();
        try (Connection browser = Connection.of(scenario, "chromium");
                ArtifactSubscription relay = ArtifactSubscription.open(
                        scenario.instance().topics().bus(),
                        scenario.name(),
                        event -> relayed.put(event.getConnection(), event))) {
            Connection.opened(browser.opening("headless"));
            assertResult(browser.on(scenario.sh(CHROMIUM, page)).read(page).send())
                    .succeeded()
                    .ranAs("slot08");
            Result published = browser.publish("page.png", scenario.path("site/page.png"))
                    .write(scenario.path("site"))
                    .send();
            assertResult(published).succeeded();

            Waits.await("the relay's event").until(() -> relayed.containsKey(browser.name()));
            ArtifactEvent event = relayed.get(browser.name());
            assertThat(event.getRequestId()).isEqualTo(published.getId());
            assertThat(event.getUser()).isEqualTo("alice");
            assertThat(event.getArtifact()).isEqualTo(published.getArtifact());

            BufferedImage shot =
                    ImageIO.read(Path.of(event.getArtifact().getPath()).toFile());
            assertThat(shot.getWidth())
                    .isEqualTo(event.getArtifact().getWidth())
                    .isEqualTo(800);
            assertThat(shot.getRGB(50, 50)).inHexadecimal().isEqualTo(0xfffa8072);
            assertThat(shot.getRGB(400, 200)).inHexadecimal().isEqualTo(0xff123456);
        }
    }
}
