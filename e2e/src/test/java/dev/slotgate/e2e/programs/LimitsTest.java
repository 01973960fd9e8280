package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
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
        String script = "ulimit -Hu; ulimit -v; df --output=size -B1M /tmp /dev/shm | tail -n 2 | xargs";

        assertResult(step(Limits.newBuilder(), "bash", "-c", script).send())
                .printed((Owner.isRoot() ? 2048 : 2049) + "\nunlimited\n1024 1024\n");
    }

    @Test
    void fileStopsGrowingAtItsLimit() {
        Result result = step(Limits.newBuilder().setFileBytes(1000L), "sh", "-c", "head -c 5000 /dev/zero > big; exit")
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).exited(153).says("limits.fileBytes (1000)");
        assertThat(work.resolve("big")).hasSize(1000);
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
