package dev.slotgate.e2e.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code audit replay} as a SIEM's feed. */
@OnSharedInstance
class ReplayTest {
    /** What OCSF 1.4.0 requires of every event, and of each of its classes that is used. */
    private static final List<String> REQUIRED = List.of(
            "/activity_id",
            "/category_uid",
            "/class_uid",
            "/type_uid",
            "/severity_id",
            "/time",
            "/action_id",
            "/metadata/version",
            "/metadata/product/vendor_name");

    private static final Map<Integer, List<String>> REQUIRED_BY_CLASS = Map.of(
            1001, List.of("/actor", "/device/type_id", "/file/name", "/file/type_id"),
            1007, List.of("/actor", "/device/type_id", "/process/uid"),
            4001, List.of("/dst_endpoint"),
            6003, List.of("/actor", "/api/operation", "/src_endpoint"));

    private static List<JsonNode> replay(Scenario scenario, String id, Object... flags) {
        return scenario
                .instance()
                .cli("audit", "replay", "--format", "ocsf")
                .arguments(flags)
                .run()
                .orFail()
                .jsonLines()
                .stream()
                .filter(event -> event.at("/metadata/correlation_uid").asText().startsWith(id))
                .toList();
    }

    @Test
    void eachFactIsOneValidEventAndAReplayResumesAfterAnyLine(Scenario scenario, @TempDir Path folder) {
        String id = scenario.name();
        Path cursor = folder.resolve("cursor");
        assertThat(replay(scenario, id, "--since", "1s", "--cursor-file", cursor))
                .isEmpty();
        scenario.sh("cat $1 $2; curl -s http://a.test; exit 3", scenario.file("a", ""), scenario.file("b", ""))
                .with(fields -> fields.setId(id + "-ran"))
                .send();
        scenario.sh("true")
                .read("/root")
                .with(fields -> fields.setId(id + "-refused"))
                .send();

        List<JsonNode> events = replay(scenario, id, "--cursor-file", cursor);

        assertThat(events)
                .filteredOn(event -> event.path("action_id").asInt() == 2
                        && event.path("severity_id").asInt() > 2)
                .extracting(event -> event.path("type_uid").asInt() + " "
                        + event.path("status_code").asText())
                .containsExactlyInAnyOrder(
                        "100102 NO_GRANT", "100102 NO_GRANT", "400105 NETWORK", "600301 PATH_OUTSIDE_ROOTS");
        assertThat(events)
                .anyMatch(event -> event.path("type_uid").asInt() == 100702
                        && event.path("exit_code").asInt() == 3);
        for (JsonNode event : events) {
            assertThat(REQUIRED)
                    .as("%s", event)
                    .noneMatch(name -> event.at(name).isMissingNode());
            assertThat(REQUIRED_BY_CLASS.get(event.path("class_uid").asInt()))
                    .as("%s", event)
                    .noneMatch(name -> event.at(name).isMissingNode());
        }
        assertThat(replay(scenario, id, "--cursor-file", cursor)).isEmpty();
        // The two reads share one record of the topic.
        int first = IntStream.range(0, events.size())
                .filter(i -> events.get(i).at("/file/name").asText().equals("a"))
                .findFirst()
                .orElseThrow();
        assertThat(replay(
                        scenario,
                        id,
                        "--after",
                        events.get(first).at("/unmapped/cursor").asText()))
                .extracting(event -> event.at("/metadata/uid"))
                .containsExactlyInAnyOrderElementsOf(events.stream()
                        .skip(first + 1L)
                        .map(event -> event.at("/metadata/uid"))
                        .toList());
        assertThat(scenario.instance()
                        .cli("audit", "replay", "--after", "5")
                        .run()
                        .expect(2)
                        .stderr())
                .contains("cursor");
    }
}
