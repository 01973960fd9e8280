package dev.slotgate.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import java.util.ArrayList;
import java.util.List;

/** The denials that {@code audit denials} must come to list. They are checked together, as each call starts a JVM. */
public final class ExpectedDenials {
    private record Row(String requestId, String stage, String code, String path, String resolvedPath) {
        static Row of(JsonNode listed) {
            return new Row(
                    listed.path("requestId").textValue(),
                    listed.path("stage").textValue(),
                    listed.path("code").textValue(),
                    listed.path("path").textValue(),
                    listed.path("resolvedPath").textValue());
        }
    }

    private final List<Row> rows = new ArrayList<>();

    public void add(Denial denial) {
        rows.add(new Row(
                denial.getRequestId(),
                denial.getStage().name(),
                denial.getCode(),
                denial.getPath(),
                denial.getResolvedPath()));
    }

    /** A denial that names no path. */
    public void add(String requestId, Stage stage, Code code) {
        rows.add(new Row(requestId, stage.name(), code.name(), null, null));
    }

    public void awaitIn(Instance instance) {
        if (!rows.isEmpty()) {
            Waits.await("the audit trail")
                    .untilAsserted(() ->
                            assertThat(instance.auditedDenials()).map(Row::of).containsOnlyOnceElementsOf(rows));
        }
    }
}
