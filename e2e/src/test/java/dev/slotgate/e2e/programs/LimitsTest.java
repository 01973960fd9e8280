package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step that uses up a limit harms only itself. Every attempt is bounded, even if its limit should fail. */
@OnSharedInstance
class LimitsTest {
    /** Forks until refused, 100 times at most; prints its number of processes, and keeps them while "held" exists. */
    private static final String FORK = """
            my $count = 1;
            while ($count < 100 && defined(my $child = fork)) { $child or sleep 60, exit; $count++ }
            print $count;
            if (@ARGV) { open my $held, '>', 'held'; select undef, undef, undef, 0.05 while -e 'held' }
            """;

    private Scenario scenario;
    private Path work;

    @BeforeEach
    void makeWorkFolder(Scenario scenario) {
        this.scenario = scenario;
        work = scenario.folder("work");
    }

    @Test
    void stepAtItsProcessLimitTakesNothingFromTheAccountsOtherSteps() throws IOException {
        Limits.Builder twenty = Limits.newBuilder().setProcesses(20L);
        CompletableFuture<Result> holder = hold(step(twenty, "perl", "-e", FORK, "hold"));

        Result neighbour = step(twenty, "perl", "-e", FORK).send();
        Files.delete(work.resolve("held"));

        assertResult(neighbour).succeeded().noticed().printed("20");
        assertResult(holder.join()).succeeded().printed("20");
    }

    @Test
    void defaultsBoundProcessesAndScratchSpaceButNotMemory() {
        String script =
                "cat /sys/fs/cgroup$(sed -n s/^0:://p /proc/self/cgroup)/pids.max 2>/dev/null || ulimit -Hu; ulimit -v; df --output=size -B1M /tmp /dev/shm | tail -n 2 | xargs";

        // A cgroup counts the step's processes alone. An rlimit counts the spawner too, and without root PID 1.
        assertThat(step(Limits.newBuilder(), "bash", "-c", script).send().getStdout())
                .matches("(2048|" + (Owner.isRoot() ? 2049 : 2050) + ")\nunlimited\n1024 1024\n");
    }

    @Test
    void fileStopsGrowingAtItsLimit() {
        Result result = step(Limits.newBuilder().setFileBytes(1000L), "sh", "-c", "head -c 5000 /dev/zero > big; exit")
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).exited(153).says("limits.fileBytes (1000)");
        assertThat(work.resolve("big")).hasSize(1000);
    }

    @Test
    void limitIsNamedThoughItsSignalIsIgnoredOrEndsOnlyAChild() {
        String ignoring = "$SIG{XFSZ} = 'IGNORE'; open F, '>big'; syswrite F, 'x' x 1000 or exit 3 for 1, 2";
        Result file = step(Limits.newBuilder().setFileBytes(1000L), "perl", "-e", ignoring)
                .send();
        Result time = step(Limits.newBuilder().setCpuSeconds(1L), "sh", "-c", "perl -e '1 while 1'; exit 2")
                .send();

        assertResult(file).failed(Code.EXIT_NONZERO).exited(3).says("limits.fileBytes (1000)");
        assertResult(time).failed(Code.EXIT_NONZERO).exited(2).says("limits.cpuSeconds (1)");
    }

    @Test
    void busyProcessEndsAtItsProcessorTime() {
        Result result = step(Limits.newBuilder().setCpuSeconds(1L), "sh", "-c", "while :; do :; done")
                .send();

        assertResult(result)
                .failed(Code.EXIT_NONZERO)
                .says("limits.cpuSeconds (1)")
                .returns(24, Result::getSignal);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tmp", "/dev/shm"})
    void filledScratchSpaceIsThatStepsAlone(String folder) throws IOException {
        Limits.Builder megabyte = Limits.newBuilder().setTmpBytes(1L << 20);
        String fill = "head -c 3000000 /dev/zero > $0/big; wc -c < $0/big;"
                + " touch held; while [ -e held ]; do sleep 0.05; done";
        CompletableFuture<Result> filler = hold(step(megabyte, "sh", "-c", fill, folder));

        Result neighbour = step(megabyte, "sh", "-c", "head -c 1000000 /dev/zero > $0/big", folder)
                .send();
        Files.delete(work.resolve("held"));

        assertResult(neighbour).succeeded();
        assertResult(filler.join()).printed("1048576\n").complained("No space left on device");
    }

    @Test
    void emptyFilesCannotFillMemory() {
        String script = "cd /tmp; seq 1500 | xargs touch 2> /dev/null; ls | wc -l; touch last";

        Result result = step(Limits.newBuilder().setTmpBytes(1L << 20), "sh", "-c", script)
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).complained("No space left on device");
        assertThat(Integer.parseInt(result.getStdout().strip())).isBetween(1024, 1280);
    }

    @Test
    void stepThatFailsAtItsProcessLimitIsToldSo() {
        Result result = step(Limits.newBuilder().setProcesses(5L), "perl", "-e", FORK + "exit 3;")
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).says("exited with 3", "limits.processes (5)");
        assertThat(result.getDenials())
                .extracting(Denial::getCode, Denial::getFix)
                .containsExactly(tuple("LIMIT_REACHED", "raise limits.processes"));
    }

    @Test
    void stepThatFailsOnAFullTmpIsToldSoThoughItCleanedUp() {
        Limits.Builder megabyte = Limits.newBuilder().setTmpBytes(1L << 20);
        String fill = "head -c 3000000 /dev/zero > /tmp/big 2>&1; rm /tmp/big; exit $0";

        assertResult(step(megabyte, "sh", "-c", fill, 1).send()).says("/tmp filled up at limits.tmpBytes (1048576)");
        assertThat(step(megabyte, "sh", "-c", fill, 0).send().getDenials()).isEmpty();
        assertThat(step(megabyte, "false").send().getDenials()).isEmpty();
    }

    @Test
    void usageCountsTheStepsChildrenAndReachesTheTrailAndTheMetrics() {
        String busy = "my $held = 'x' x (64 << 20); 1 while (times)[0] < 0.3";

        Result result = step(Limits.newBuilder(), "sh", "-c", "perl -e \"$0\"; sleep 0.5", busy)
                .send();

        Usage usage = result.getUsage();
        assertThat(usage.getPeakMemoryBytes()).isBetween(64L << 20, 256L << 20);
        assertThat(usage.getCpuMillis()).isGreaterThanOrEqualTo(290);
        assertThat(usage.getWallMillis()).isGreaterThanOrEqualTo(790);
        assertThat(scenario.instance().metrics())
                .contains("slotgate_step_cpu_seconds_sum", "slotgate_step_peak_memory_bytes_sum");
        Waits.await("the usage in the trail")
                .untilAsserted(() -> assertThat(scenario.instance()
                                .cli("audit", "trace", result.getId())
                                .run()
                                .stdout())
                        .contains(Text.of(usage)));
    }

    @Test
    void policyGivesTheDefaultAndTheMost() {
        scenario.instance()
                .usePolicy(Site.USUAL_RULES, "limits: {default: {tmpBytes: 2097152}, max: {fileBytes: 1024}}");

        assertResult(step(Limits.newBuilder(), "bash", "-c", "ulimit -f; df --output=size -B1M /tmp | xargs")
                        .send())
                .printed("1\n1M-blocks 2\n");
        Denial refusal =
                scenario.assertRefused(step(Limits.newBuilder().setFileBytes(1025L), "true"), Code.LIMIT_NOT_ALLOWED);
        assertThat(refusal.getMessage()).contains("limits.fileBytes is 1025", "at most 1024");
    }

    @Test
    void capThatTheHostCannotEnforceRunsNothing() {
        // No host has that much, whether or not it has cgroups.
        Limits petabyte = Limits.newBuilder().setMemoryBytes(1L << 50).build();

        Denial refusal = scenario.assertRefused(
                scenario.telltale().user(Connection.USER).with(fields -> fields.setLimits(petabyte)),
                Code.LIMIT_UNENFORCEABLE);

        assertThat(refusal.getMessage()).contains("limits.memoryBytes");
    }

    private CompletableFuture<Result> hold(Draft step) {
        CompletableFuture<Result> running = step.start();
        Waits.await("the step at its limit").until(() -> Files.exists(work.resolve("held")));
        return running;
    }

    private Draft step(Limits.Builder limits, Object... command) {
        return scenario.launch(command)
                .user(Owner.isRoot() ? "alice" : "carol")
                .cwd(work)
                .write(work)
                .with(fields -> fields.setLimits(limits.build()).setTimeoutSeconds(30L));
    }
}
