package dev.slotgate.e2e.denials;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Waits;
import java.util.List;

/** The audit commands' JSON. */
final class Audit {
    private Audit() {}

    static List<JsonNode> rows(Instance instance, Object... arguments) {
        return instance.cli("audit")
                .arguments(arguments)
                .arguments("--json")
                .run()
                .orFail()
                .jsonLines();
    }

    static List<JsonNode> denials(Instance instance, String request) {
        return rows(instance, "denials", "--request", request);
    }

    /** The request's trace, once it holds the result. */
    static JsonNode finishedTrace(Instance instance, String request) {
        return Waits.await("the audited result of " + request)
                .until(
                        () -> instance.cli("audit", "trace", request, "--json")
                                .run()
                                .jsonLines(),
                        found -> !found.isEmpty() && found.get(0).hasNonNull("result"))
                .get(0);
    }
}
