package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Topic;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step's life, and what its result says about it. */
@OnSharedInstance
class LaunchTest {
    private static final int KEPT_BYTES = 64 * 1024;

    @Test
    void stepGetsItsInputAndEnvironmentAndNothingOfTheServices(Scenario scenario) {
        Result result = scenario.sh("cat; echo \" $GREETING ${SLOTGATE_HOME-unset}\"; echo aside >&2")
                .with(request -> request.setStdin("hello"))
                .with(request -> request.setEnv(Map.of("GREETING", "world")))
                .send();

        assertResult(result)
                .succeeded()
                .exited(0)
                .printed("hello world unset\n")
                .complained("aside");
    }

    @ParameterizedTest
    @CsvSource({"exit 3, 3,", "kill -KILL $$, 137, 9"})
    void resultSaysHowTheCommandEnded(String script, int exitCode, Integer signal, Scenario scenario) {
        assertResult(scenario.sh(script).send())
                .failed(Code.EXIT_NONZERO)
                .exited(exitCode)
                .returns(signal, Result::getSignal);
    }

    @Test
    void timeoutKeepsWhatWasPrintedBeforeIt(Scenario scenario) {
        Result result = scenario.sh("echo so far; sleep 600")
                .with(request -> request.setTimeoutSeconds(2L))
                .send();

        assertResult(result).returns(Status.TIMED_OUT, Result::getStatus).printed("so far\n");
    }

    @Test
    void largeOutputKeepsItsEndsInTheResultAndArrivesWholeWhenWatched(Scenario scenario) throws Exception {
        String whole = IntStream.rangeClosed(1, 700_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
        ByteArrayOutputStream watched = new ByteArrayOutputStream();

        Result result = scenario.instance()
                .client()
                .send(scenario.launch("seq", 700_000).build(), (stream, bytes) -> watched.writeBytes(bytes))
                .get(Waits.LIMIT.toSeconds(), TimeUnit.SECONDS);

        assertResult(result)
                .succeeded()
                .returns(true, Result::getTruncated)
                .returns((long) whole.length(), Result::getStdoutBytes);
        assertThat(result.getStdout())
                .startsWith(whole.substring(0, KEPT_BYTES))
                .endsWith(whole.substring(whole.length() - KEPT_BYTES))
                .hasSizeLessThan(3 * KEPT_BYTES);
        assertThat(Digests.sha256Hex(watched.toByteArray())).isEqualTo(Digests.sha256Hex(whole.getBytes(UTF_8)));
    }

    @Test
    void declaredOutputComesBackWithItsDigest(Scenario scenario) {
        Result result = scenario.sh("printf '[1]' > result.json")
                .outputs(scenario.folder("out"), "result.json")
                .send();

        assertResult(result).succeeded();
        assertThat(result.getOutputs())
                .containsExactly(new OutputFile("result.json", 3L, Digests.sha256Hex("[1]".getBytes(UTF_8)), "[1]"));
    }

    @ParameterizedTest
    @CsvSource({
        "true, OUTPUT_MISSING",
        "echo { > result.json, OUTPUT_INVALID",
        "mkfifo result.json, OUTPUT_INVALID",
        "echo 1 > real.json; ln -s real.json result.json, OUTPUT_INVALID"
    })
    void badDeclaredOutputFailsAStepThatExitedWell(String script, Code code, Scenario scenario) {
        Result result = scenario.sh(script)
                .outputs(scenario.folder("out"), "result.json")
                .send();

        assertResult(result).failed(code).exited(0).says("result.json").returns(List.of(), Result::getOutputs);
    }

    @Test
    void outputOfAnEarlierAttemptIsStaleUntilItIsWrittenAgain(Scenario scenario) {
        Path out = scenario.folder("out");
        String write = "echo 1 > result.json";

        assertResult(scenario.sh(write).outputs(out, "result.json").send()).succeeded();
        assertResult(scenario.sh("true").outputs(out, "result.json").send()).failed(Code.OUTPUT_STALE);
        assertResult(scenario.sh(write).outputs(out, "result.json").send()).succeeded();
    }

    @Test
    void slowLaunchHoldsNobodyUp(Scenario scenario) {
        Path gate = scenario.folder("gate");
        CompletableFuture<Result> slow = waitingAt(scenario, gate).start();
        Waits.await("the slow launch").until(() -> Files.exists(gate.resolve("runs")));

        assertResult(scenario.launch("touch", gate.resolve("open")).write(gate).send())
                .succeeded();

        assertResult(slow.join()).succeeded();
    }

    @Test
    void resendGetsTheStoredResultAndRunsNothing(Scenario scenario) {
        Path out = scenario.folder("out");
        Draft launch = scenario.sh("echo once | tee -a runs").outputs(out);

        Result first = launch.send();

        assertResult(launch.send()).succeeded().isEqualTo(first);
        assertThat(out.resolve("runs")).hasContent("once");
    }

    @Test
    void resendWaitsForTheLaunchThatIsStillRunning(Scenario scenario) {
        Path gate = scenario.folder("gate");
        Draft launch = waitingAt(scenario, gate);
        CompletableFuture<Result> first = launch.start();
        Waits.await("the first launch").until(() -> Files.exists(gate.resolve("runs")));

        CompletableFuture<Result> second = launch.start();
        Waits.await("the resend to reach the host")
                .until(
                        () -> scenario.instance().topics().values(Topic.decisions("local"), launch.id()),
                        decisions -> decisions.size() == 2);
        assertResult(scenario.launch("touch", gate.resolve("open")).write(gate).send())
                .succeeded();

        assertResult(second.join()).succeeded().isEqualTo(first.join());
        assertThat(gate.resolve("runs")).hasContent("once");
    }

    @Test
    void usedIdWithOtherFieldsIsRefused(Scenario scenario) {
        Draft first = scenario.launch("true");
        assertResult(first.send()).succeeded();

        scenario.assertRefused(scenario.telltale().with(request -> request.setId(first.id())), Code.ID_REUSED);
    }

    /** A step that cannot end before another has made the file {@code open}. */
    private static Draft waitingAt(Scenario scenario, Path gate) {
        return scenario.sh("echo once >> runs; until [ -e open ]; do sleep 0.05; done")
                .outputs(gate)
                .with(request -> request.setTimeoutSeconds(Waits.LIMIT.toSeconds()));
    }
}
