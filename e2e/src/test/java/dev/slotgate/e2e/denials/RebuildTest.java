package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.ExpectedDenials;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The audit topic alone is enough to make the store again, and reading it runs nothing. */
class RebuildTest {
    @Test
    void deletedOrRebuiltStoreHasTheSameRowsAndNothingRunsAgain() throws IOException {
        try (Site site = new Site()) {
            Path runs;
            String id;
            List<JsonNode> rows;
            try (Instance instance = Instance.start(site)) {
                Scenario scenario = new Scenario(instance, new ExpectedDenials());
                runs = scenario.path("out/runs");
                assertResult(scenario.prepare(".").send()).refused(Code.GRANT_TOO_WIDE);
                id = scenario.sh(
                                "echo ran >> $1; cat $2 $2 $2 $2.missing; mkdir $3",
                                runs,
                                scenario.file("f", "x"),
                                scenario.path("__pycache__"))
                        .write(runs.getParent())
                        .send()
                        .getId();
                rows = rows(instance, id);
                assertThat(rows).as("a trace, three denials and two requests").hasSize(6);
            }

            Tree.delete(site.home().resolve("audit"));

            try (Instance instance = Instance.start(site)) {
                assertThat(rows(instance, id)).isEqualTo(rows);

                List<JsonNode> events = Audit.rows(instance, "replay");
                instance.cli("audit", "rebuild").run().orFail();

                assertThat(rows(instance, id)).isEqualTo(rows);
                assertThat(events).anyMatch(event -> event.toString().contains(id));
                assertThat(Audit.rows(instance, "replay")).containsExactlyInAnyOrderElementsOf(events);
                assertResult(Draft.launch(instance.client(), "true").send()).succeeded();
                assertThat(Files.readString(runs)).isEqualTo("ran\n");
            }
        }
    }

    private static List<JsonNode> rows(Instance instance, String id) {
        List<JsonNode> rows = new ArrayList<>(List.of(Audit.finishedTrace(instance, id)));
        rows.addAll(Audit.rows(instance, "denials", "--noise"));
        rows.addAll(Audit.rows(instance, "requests"));
        return rows;
    }
}
