package dev.slotgate.artifact;

import static dev.slotgate.artifact.Site.assertRefused;
import static dev.slotgate.artifact.Site.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScopesTest {
    private Site site;
    private Path scopeRoot;

    @BeforeEach
    void start(@TempDir Path root) throws Exception {
        site = new Site(root);
        scopeRoot = root.resolve("run/scopes");
    }

    @Test
    void aScopeIsOpenToItsSlotAndClosedToOthers() throws Exception {
        Site.assumeRoot();
        Path staging = site.open("main", "headless");

        assertThat(Site.state(scopeRoot)).isEqualTo("61000:61000 0711");
        assertThat(Site.state(staging.getParent())).isEqualTo("61000:61008 2770");
        assertThat(Site.state(staging)).isEqualTo("61000:61008 2770");
    }

    @Test
    void parallelOpensNeverExceedTheCapacity() throws Exception {
        List<Callable<String>> opens = IntStream.range(0, 16)
                .<Callable<String>>mapToObj(n -> () -> {
                    try {
                        site.open("c" + n, "headless");
                        return "open";
                    } catch (RefusedException e) {
                        return e.refusal().code().name();
                    }
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(opens.size());
        List<Future<String>> outcomes = threads.invokeAll(opens);
        threads.shutdown();

        assertThat(outcomes)
                .extracting(Future::get)
                .containsOnly("open", "SCOPE_CAPACITY")
                .filteredOn("open"::equals)
                .hasSize(2);
        assertThat(scopeRoot.toFile().list()).hasSize(2);
        assertThat(site.open("headless", "extension")).isDirectory();
    }

    @Test
    void reopeningCountsByTheNewTransport() throws Exception {
        site.open("a", "headless");
        site.open("b", "headless");
        Path kept = site.open("c", "extension");

        site.open("a", "headless");
        assertRefused(Code.SCOPE_CAPACITY, () -> site.open("c", "headless"));
        assertThat(kept).isDirectory();
        site.open("a", "extension");
        site.open("c", "headless");
        assertRefused(Code.SCOPE_CAPACITY, () -> site.open("a", "headless"));
    }

    @Test
    void aLeaseRunsFromTheLastOpenAndItsEndRemovesTheFolder() throws Exception {
        Path staging =
                site.open(request("open-scope", "a").setTransport("headless").setLeaseSeconds(10L));
        Path file = Files.createFile(staging.resolve("kept"));
        site.now = site.now.plusSeconds(9);
        site.open(request("open-scope", "a").setTransport("headless").setLeaseSeconds(10L));

        site.now = site.now.plusSeconds(9);
        site.tidy();
        assertThat(file).exists();

        site.now = site.now.plusSeconds(1);
        site.tidy();
        assertThat(scopeRoot).isEmptyDirectory();
        assertRefused(Code.SCOPE_NOT_OPEN, () -> site.close("a"));
    }

    @Test
    void scopesSurviveARestartUnlessTheyLapsedMeanwhile() throws Exception {
        Path lapsing =
                site.open(request("open-scope", "a").setTransport("headless").setLeaseSeconds(10L));
        Path lasting = site.open("b", "headless");
        site.now = site.now.plusSeconds(60);

        site.restart();

        assertThat(lapsing.getParent()).doesNotExist();
        assertThat(lasting).isDirectory();
        site.open("c", "headless");
        assertRefused(Code.SCOPE_CAPACITY, () -> site.open("d", "headless"));
    }

    @Test
    void aRebootThatEmptiesTheScopeRootFreesTheCapacity() throws Exception {
        site.open("main", "headless");
        site.open("b", "headless");
        Processes.sh(site.root, "rm -r run");

        site.restart();

        assertRefused(Code.SCOPE_NOT_OPEN, () -> site.publish("shots/a.png"));
        assertThat(List.of(site.open("c", "headless"), site.open("main", "headless")))
                .allMatch(Files::isDirectory);
    }

    @Test
    void aStartRemovesLeftoversAndNothingThatIsNotSlotgates() throws Exception {
        Path damaged = site.open("a", "extension").getParent();
        Files.writeString(site.root.resolve("state/leases").resolve(damaged.getFileName()), "not a lease");
        Processes.sh(scopeRoot, "mkdir -p session-0123456789abcdef--browser/x .slotgate-closed-1/y unrelated");

        site.restart();

        assertThat(scopeRoot.toFile().list()).containsExactly("unrelated");
    }

    @Test
    void onlyTheOwnerClosesAScopeAndOnlyOnce() throws Exception {
        Path carols = site.open(request("open-scope", "a").setUser("carol").setTransport("extension"));
        assertRefused(Code.SCOPE_NOT_OPEN, () -> site.close("a"));
        site.open("a", "extension");

        site.close("a");

        assertRefused(Code.SCOPE_NOT_OPEN, () -> site.close("a"));
        assertThat(carols).isDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "touch artifacts", "mkfifo artifacts", "ln -s ../../../outside artifacts"})
    void reopeningRemakesStagingWhateverTookItsPlace(String replacement) throws Exception {
        Path outside = Files.createDirectory(site.root.resolve("outside"));
        String untouched = Site.state(outside);
        Path staging = site.open("a", "extension");
        String made = Site.state(staging);
        Processes.sh(staging.getParent(), "touch socket; rmdir artifacts; " + replacement);

        site.open("a", "extension");

        assertThat(Site.state(staging)).isEqualTo(made);
        assertThat(staging.resolveSibling("socket")).exists();
        assertThat(Site.state(outside)).isEqualTo(untouched);
    }

    @Test
    void closingRemovesAHostileTreeAndNothingThatItPointsTo() throws Exception {
        Path precious = Files.writeString(
                Files.createDirectory(site.root.resolve("outside")).resolve("file"), "precious");
        Processes.sh(site.open("a", "extension"), """
                ln -s ../../../../outside folder-link; ln -s ../../../../outside/file link; ln ../../../../outside/file hard
                mkfifo fifo; odd=$(printf 'a\\377\\n.'); mkdir -p "$odd/$odd/$odd"; touch "$odd/$odd/$odd/$odd"
                mkdir -p shut/shut/shut/x; chmod 0 shut/shut/shut shut/shut shut
                tall=$(printf 'd/%.0s' $(seq 1000)); mkdir deep
                for round in 1 2 3 4 5 6 7 8; do mkdir -p next/$tall; mv deep next/$tall; mv next deep; done
                """);

        site.close("a");

        awaitEmptyScopeRoot();
        assertThat(precious).hasContent("precious");
    }

    @Test
    void closingOutlastsADaemonThatStillWrites() throws Exception {
        Path staging = site.open("a", "extension");
        Process daemon = new ProcessBuilder(
                        "sh", "-c", "n=0; while [ $n -lt 20000 ] && true > f$n; do n=$((n+1)); done")
                .directory(staging.toFile())
                .start();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Files.exists(staging.resolve("f9")));

        site.close("a");

        assertThat(staging.getParent()).doesNotExist();
        awaitEmptyScopeRoot();
        daemon.waitFor();
    }

    private void awaitEmptyScopeRoot() {
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
            site.tidy();
            assertThat(scopeRoot).isEmptyDirectory();
        });
    }
}
