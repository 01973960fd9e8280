package dev.slotgate.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Suggestion;
import java.util.List;
import java.util.function.Function;

/** What {@code audit suggest} says. */
public final class Suggestions {
    private Suggestions() {}

    public static Suggestion of(Instance instance, Result result) {
        JsonNode json = instance.cli("audit", "suggest", "--json", result.getId())
                .run()
                .orFail()
                .jsonLines()
                .get(0);
        Function<String, List<String>> list =
                name -> json.get(name).valueStream().map(JsonNode::asText).toList();
        return new Suggestion(list.apply("read"), list.apply("write"), list.apply("egress"), list.apply("commands"));
    }
}
