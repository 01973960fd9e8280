package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Where denials go: the result, the audit trail and the terminal. */
@OnSharedInstance
class ReportingTest {
    @Test
    void noiseIsStoredButNeitherListedNorFatal(Scenario scenario) {
        Path cache = scenario.path("__pycache__");

        Result result = strict(Calls.launch(scenario, "faccessat", "/sys", "mkdirat", cache))
                .send();

        assertResult(result).succeeded();
        assertThat(result.getDenials()).isEmpty();
        assertThat(Audit.finishedTrace(scenario.instance(), result.getId()).path("denials"))
                .isEmpty();
        assertThat(Audit.denials(scenario.instance(), result.getId())).isEmpty();
        assertThat(Audit.rows(scenario.instance(), "denials", "--request", result.getId(), "--noise"))
                .map(row -> tuple(
                        row.path("resolvedPath").asText(), row.path("noise").asBoolean()))
                .containsExactlyInAnyOrder(tuple("/sys", true), tuple(cache.toString(), true));
    }

    @Test
    void readingBytecodeOrAWorkspaceFolderNamedProcIsNotNoise(Scenario scenario) {
        Result result = Calls.launch(
                        scenario, "open_folder", scenario.folder("__pycache__"), "open_folder", scenario.folder("proc"))
                .send();

        assertThat(result.getDenials()).extracting(Denial::getCode).containsExactly("NO_GRANT", "NO_GRANT");
    }

    @Test
    void traceKeepsTheFirstHundredMissingWorkspacePaths(Scenario scenario) {
        List<String> missing = IntStream.range(0, 120)
                .mapToObj(n -> scenario.path("missing-" + n).toString())
                .toList();

        Result result = scenario.launch("cat", "/usr/no-such-file")
                .arguments(missing.toArray())
                .send();

        assertThat(result.getDenials()).isEmpty();
        assertThat(Audit.finishedTrace(scenario.instance(), result.getId()).path("notFound"))
                .map(JsonNode::asText)
                .containsExactlyElementsOf(missing.subList(0, 100));
    }

    @Test
    void failOnDenialFailsAStepThatSwallowedOneOrLacksAGrant(Scenario scenario) {
        Path file = scenario.file("f", "x");

        assertResult(strict(Calls.launch(scenario, "openat", file)).send())
                .failed(Code.DENIED_AT_RUNTIME)
                .exited(0)
                .says(file);
        assertResult(strict(Calls.launch(scenario, "openat", file).read(file)).send())
                .succeeded();
        assertResult(strict(scenario.launch("true").read(scenario.path("typo"))).send())
                .failed(Code.DENIED_AT_RUNTIME)
                .says(scenario.path("typo"));
        assertResult(strict(scenario.launch("true"))
                        .with(fields -> fields.setTrace("opens"))
                        .send())
                .refused(Code.INVALID_REQUEST);
    }

    @Test
    void denialIsInTheAuditTrailWhileItsStepStillRuns(Scenario scenario) {
        Path signals = scenario.folder("signals");
        Draft launch = scenario.sh("cat $1; until [ -e $2/go ]; do sleep 0.05; done", scenario.file("f", "x"), signals)
                .read(signals);
        CompletableFuture<Result> step = launch.start();

        Waits.await("the denial")
                .untilAsserted(() -> assertThat(Audit.denials(scenario.instance(), launch.id()))
                        .hasSize(1));

        assertThat(step).isNotDone();
        scenario.file("signals/go", "");
        assertResult(step.join()).succeeded();
    }

    @Test
    void runEndsWithEscapedDenialsAndTheirFixes(Scenario scenario) {
        scenario.file("red\033[31m\nline", "x");

        Exited run = scenario.instance()
                .cli("run", "--", "sh", "-c", "cat \"$0\" 2>/dev/null; true", scenario.path("red\033[31m\nline"))
                .run()
                .orFail();

        String escaped = scenario.path("red") + "\\x1b[31m\\x0aline";
        assertThat(run.stderr())
                .contains("NO_GRANT  app cannot read " + escaped, "fix       add " + escaped + " to read")
                .doesNotContain("\033");
    }

    @Test
    void explainCommandGivesEitherAnswer(Scenario scenario) {
        Path file = scenario.file("f", "x");

        Exited read =
                scenario.instance().cli("explain", "--read", file, file).run().orFail();
        Exited write = scenario.instance()
                .cli("explain", "--read", file, "--access", "write", file)
                .run()
                .orFail();

        assertThat(read.stdout()).contains("nothing denies app read access to " + file);
        assertThat(write.stdout() + write.stderr()).contains("NO_GRANT", "add " + file + " to write");
        assertThat(file).hasContent("x");
    }

    private static Draft strict(Draft launch) {
        return launch.with(fields -> fields.setFailOnDenial(true));
    }
}
