package dev.slotgate.e2e.corpus;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Suggestions;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Suggestion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On real work, no denial is false and every remedy leads somewhere. */
@OnSharedInstance
class CorpusTest {
    private static final int MOST_SUGGESTIONS = 3;
    private static Corpus corpus;

    @AfterAll
    static void removeCorpus() {
        if (corpus != null) {
            corpus.close();
        }
    }

    @ParameterizedTest
    @EnumSource(Workload.class)
    void runsCleanAndWithoutItsInputIsLedBackBySuggestions(Workload workload, Scenario scenario) {
        corpus = corpus == null ? new Corpus(scenario.instance()) : corpus;
        Path input = corpus.input(workload);

        assertPassed(corpus.launch(workload, input).read(input).send());

        Result result = corpus.launch(workload, input).send();
        assertResult(result).failed(Code.DENIED_AT_RUNTIME);
        assertThat(result.getDenials())
                .anyMatch(denial ->
                        Path.of(String.valueOf(denial.getResolvedPath())).startsWith(input));
        List<String> read = new ArrayList<>();
        int followed = 0;
        while (result.getStatus() != Status.SUCCEEDED && followed < MOST_SUGGESTIONS) {
            Suggestion more = Suggestions.of(scenario.instance(), result);
            assertThat(more.read())
                    .as("%s", result)
                    .isNotEmpty()
                    .allMatch(path -> Path.of(path).startsWith(input));
            assertThat(more).as("%s", result).isEqualTo(new Suggestion(more.read(), List.of(), List.of(), List.of()));
            read.addAll(more.read());
            result = corpus.launch(workload, input).read(read.toArray()).send();
            followed++;
        }
        assertPassed(result);
        System.out.println(workload + " passed after suggestions: " + followed);
    }

    private static void assertPassed(Result result) {
        assertThat(result.getDenials()).extracting(Denial::getMessage).isEmpty();
        assertResult(result).succeeded();
        assertThat(result.getStdout()).endsWith("ok\n");
    }
}
