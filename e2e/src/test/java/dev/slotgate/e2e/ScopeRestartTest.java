package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.Result;
import dev.slotgate.events.Scope;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Scopes on an instance with a 256 MB heap, which has been restarted since one of them was opened. */
class ScopeRestartTest {
    private static Site site;
    private static Instance instance;
    private static Scope survivor;

    @BeforeAll
    static void openAScopeAndRestart() throws Exception {
        site = new Site();
        site.writePolicy(Site.USUAL_RULES, "headlessScopes: 1");
        start();
        survivor = Connection.opened(connection("survivor").opening("headless"));
        Connection.stage(Path.of(survivor.getStagingDir(), "before.png"), Pictures.noise(16));
        instance.close();
        start();
    }

    @AfterAll
    static void stop() {
        if (instance != null) {
            instance.close();
        }
        site.close();
    }

    @Test
    void scopeKeepsItsFilesAndItsShareOfCapacity() throws Exception {
        Connection browser = connection("survivor");

        assertResult(connection("newcomer").opening("headless").send()).refused(Code.SCOPE_CAPACITY);
        assertResult(publish(browser, "before.png").send()).succeeded();
        assertThat(site.workspace().resolve("shots/before.png")).hasBinaryContent(Pictures.noise(16));
        assertResult(browser.on(Draft.launch(instance.client(), "printenv", "BROWSER_SOCKET_DIR"))
                        .send())
                .printed(survivor.getDir() + "\n");
    }

    @Test
    void expiredLeaseRemovesTheFolderAndEndsTheDaemon() {
        Connection browser = connection("brief");
        Path staging = browser.open();
        CompletableFuture<Result> daemon = browser.on(Draft.launch(
                        instance.client(), "sh", "-c", "touch \"$BROWSER_ARTIFACTS_DIR/up\"; exec sleep 600"))
                .start();
        Waits.await("the daemon").until(() -> Files.exists(staging.resolve("up")));

        Scope scope = Connection.opened(browser.opening("extension").with(fields -> fields.setLeaseSeconds(1L)));

        assertResult(daemon.join()).returns(Status.CANCELLED, Result::getStatus);
        Waits.await("the folder to go").until(() -> Files.notExists(Path.of(scope.getDir())));
        assertResult(publish(browser, "up").send()).refused(Code.SCOPE_NOT_OPEN);
    }

    @Test
    void tallPagesPublishSeveralAtOnce() throws Exception {
        Connection browser = connection("tall");
        Path staging = browser.open();
        List<Draft> requests = new ArrayList<>();
        for (String format : List.of("png", "jpeg")) {
            byte[] page = Pictures.blank(1920, 30_000, format);
            for (String name : List.of("first." + format, "second." + format)) {
                Connection.stage(staging.resolve(name), page);
                requests.add(publish(browser, name));
            }
        }

        for (CompletableFuture<Result> result :
                requests.stream().map(Draft::start).toList()) {
            assertResult(result.join()).succeeded().noticed();
            assertThat(result.join().getArtifact())
                    .returns(1920, Artifact::getWidth)
                    .returns(30_000, Artifact::getHeight);
        }
    }

    private static void start() {
        instance = Instance.start(site, command -> command.env("SLOTGATE_JAVA_OPTS", "-Xmx256m"));
    }

    private static Connection connection(String name) {
        return new Connection(instance.client(), Connection.USER, name);
    }

    private static Draft publish(Connection browser, String name) {
        return browser.publish(name, "shots/" + name).write("shots");
    }
}
