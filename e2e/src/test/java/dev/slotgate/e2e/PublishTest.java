package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What reaches a destination, whatever readers and steps do meanwhile. */
@OnSharedInstance
class PublishTest {
    private static final int ROUNDS = 25;

    /** Overwrites the source in place, with an image and then with junk of the same size. */
    private static final String REWRITER = """
            import os, sys, time
            whole = open(sys.argv[1], "rb").read()
            junk = whole[:100] + bytes(len(whole) - 100)
            while True:
                source = os.open(os.environ["BROWSER_ARTIFACTS_DIR"] + "/shot.png", os.O_WRONLY | os.O_CREAT, 0o660)
                for content in junk, whole:
                    os.pwrite(source, content, 0)
                    time.sleep(0.001)
                os.close(source)
            """;

    /** Exchanges a folder and a link in one call, so that the name is never free. */
    private static final String SWAPPER = """
            import ctypes, os, sys, time
            AT_FDCWD, RENAME_EXCHANGE = -100, 2
            os.mkdir("shots")
            os.symlink(sys.argv[1], "spare")
            while ctypes.CDLL(None).renameat2(AT_FDCWD, b"shots", AT_FDCWD, b"spare", RENAME_EXCHANGE) == 0:
                time.sleep(0.003)
            """;

    private Scenario scenario;
    private Connection browser;
    private Path staging;
    private Path site;
    private byte[] image;
    private CompletableFuture<Result> step = CompletableFuture.completedFuture(null);

    @BeforeEach
    void openScope(Scenario scenario) throws Exception {
        this.scenario = scenario;
        browser = Connection.of(scenario, "main");
        staging = browser.open();
        site = scenario.folder("site");
        image = Pictures.noise(128);
    }

    @AfterEach
    void closeScope() {
        browser.close();
        // It ends a moment after its scope, and until then would change files under the next test.
        step.join();
    }

    @Test
    void anotherScopesFileIsRefused() throws Exception {
        try (Connection other = Connection.of(scenario, "other")) {
            Path theirs = Connection.stage(other.open().resolve("shot.png"), image);

            scenario.assertRefused(publish(theirs, "shot.png"), Code.SOURCE_OUTSIDE_SCOPE);
            assertThat(theirs).exists();
        }
    }

    @Test
    void ungrantedDestinationIsRefused() throws Exception {
        Path staged = Connection.stage(staging.resolve("shot.png"), image);

        scenario.assertRefused(publish("shot.png", "../elsewhere/shot.png"), Code.DESTINATION_NOT_GRANTED);
        assertThat(staged).exists();
    }

    @Test
    void linkInTheDestinationIsRefused() throws Exception {
        Connection.stage(staging.resolve("shot.png"), image);
        Path victim = scenario.file("victim.png", "untouched");
        Tree.link(site.resolve("folder"), scenario.folder("elsewhere"));
        Tree.link(site.resolve("file.png"), victim);

        assertThat(scenario.assertRefused(publish("shot.png", "folder/shot.png"), Code.PATH_IS_LINK)
                        .getResolvedPath())
                .startsWith(scenario.path("elsewhere").toString());
        scenario.assertRefused(publish("shot.png", "file.png"), Code.PATH_IS_LINK);
        assertThat(victim).hasContent("untouched");
    }

    @Test
    void refusalsAreAuditedWithSourceAndDestination() throws Exception {
        Path source = Connection.stage(staging.resolve("half.png"), Arrays.copyOf(image, image.length / 2));
        Draft byHost =
                browser.publish("half.png", scenario.relative("site/shot.png")).write(site);
        Draft byAdmission = browser.publish("half.png", scenario.relative("site/shot.png"));
        scenario.assertRefused(byHost, Code.NOT_AN_IMAGE);
        scenario.assertRefused(byAdmission, Code.DESTINATION_NOT_GRANTED);

        Set<String> ids = Set.of(byHost.id(), byAdmission.id());
        List<JsonNode> audited = Waits.await("both denials")
                .until(
                        () -> scenario.instance().auditedDenials().stream()
                                .filter(denial ->
                                        ids.contains(denial.path("requestId").asText()))
                                .toList(),
                        found -> found.size() == 2);
        assertThat(audited)
                .allSatisfy(denial -> assertThat(Stream.of("resolvedPath", "otherResolvedPath")
                                .map(field -> denial.path(field).asText()))
                        .containsExactlyInAnyOrder(
                                source.toString(), site.resolve("shot.png").toString()));
    }

    @Test
    void readerSeesOnlyWholeImagesDuringFiveHundredOverwrites() throws Exception {
        List<byte[]> versions = List.of(image, Pictures.noise(32), Pictures.noise(64));
        Connection.stage(staging.resolve("first.png"), image);
        assertResult(publish("first.png", "shot.png").send()).succeeded();

        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Set<String>> reader = new FutureTask<>(() -> {
            Set<String> seen = new HashSet<>();
            Waits.await("the last overwrite")
                    .atMost(Waits.LIMIT.multipliedBy(5))
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> {
                        seen.add(Pictures.sha256(Files.readAllBytes(site.resolve("shot.png"))));
                        return done.get();
                    });
            return seen;
        });
        new Thread(reader, "polling reader").start();
        try {
            List<CompletableFuture<Result>> inFlight = new ArrayList<>();
            for (int n = 1; n <= 500; n++) {
                Path source = Connection.stage(staging.resolve(n + ".png"), versions.get(n % versions.size()));
                inFlight.add(publish(source, "shot.png").start());
                if (n % 4 == 0) {
                    inFlight.forEach(result -> assertResult(result.join()).succeeded());
                    inFlight.clear();
                }
            }
        } finally {
            done.set(true);
        }

        assertThat(reader.get())
                .containsExactlyInAnyOrderElementsOf(
                        versions.stream().map(Pictures::sha256).toList());
        assertThat(site.toFile().list()).containsExactly("shot.png");
        assertThat(staging).isEmptyDirectory();
    }

    @Test
    void stepThatKeepsRewritingTheSourceGetsOnlyValidatedBytesPublished() throws Exception {
        Path original = Tree.set(Files.write(scenario.path("page.png"), image), Owner.SHARED, "0644");
        step = browser.on(scenario.launch("python3", "-c", REWRITER, original))
                .read(original)
                .start();
        Path destination = site.resolve("shot.png");

        raceUntilBothSidesHaveWon(Code.NOT_AN_IMAGE, () -> {
            Waits.await("the source").until(() -> Files.exists(staging.resolve("shot.png")));
            Result result = publish("shot.png", "shot.png").send();
            if (result.getStatus() == Status.SUCCEEDED) {
                assertThat(result.getArtifact().getSha256()).isEqualTo(Pictures.sha256(image));
            } else {
                assertResult(result).refused(Code.NOT_AN_IMAGE);
            }
            if (Files.exists(destination)) {
                assertThat(destination).hasBinaryContent(image);
            }
            return result;
        });

        assertThat(step).isNotDone();
        assertThat(destination).hasBinaryContent(image);
    }

    @Test
    void stepThatKeepsSwappingTheFolderForALinkGetsNothingWrittenThroughIt() throws Exception {
        Path victim = scenario.folder("victim");
        Tree.Entry before = Tree.entry(victim);
        step = browser.on(scenario.launch("python3", "-c", SWAPPER, victim))
                .outputs(site)
                .start();
        Waits.await("the step's link").until(() -> Files.isSymbolicLink(site.resolve("spare")));

        raceUntilBothSidesHaveWon(Code.PATH_IS_LINK, () -> {
            Connection.stage(staging.resolve("shot.png"), image);
            Result result = publish("shot.png", "shots/shot.png").send();
            assertThat(victim).isEmptyDirectory();
            return result;
        });

        assertThat(step).isNotDone();
        assertThat(Tree.entry(victim)).isEqualTo(before);
    }

    /** Both outcomes show that the step really was in the way, and that it was not always. */
    private static void raceUntilBothSidesHaveWon(Code refusal, Callable<Result> attempt) {
        List<Result> results = new ArrayList<>();
        Waits.await("a success and a refusal")
                .pollInterval(Duration.ofMillis(1))
                .until(() -> {
                    results.add(attempt.call());
                    return results.size() >= ROUNDS
                            && results.stream().anyMatch(result -> result.getStatus() == Status.SUCCEEDED)
                            && results.stream()
                                    .anyMatch(result -> refusal.name().equals(result.getCode()));
                });
    }

    private Draft publish(Object source, String inSite) {
        return browser.publish(source, site.resolve(inSite)).write(site);
    }
}
