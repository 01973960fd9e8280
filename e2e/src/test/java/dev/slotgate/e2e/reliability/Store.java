package dev.slotgate.e2e.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What audit-svc has stored, read through its API. */
final class Store {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Store() {}

    /** The codes of each request's denials, with one entry for each row. */
    static Map<String, List<String>> denials(Fleet fleet) throws IOException {
        return all(fleet, "/api/denials").stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("requestId").asText(),
                        Collectors.mapping(row -> row.get("code").asText(), Collectors.toList())));
    }

    static void awaitDenial(Fleet fleet, String id, Code code) {
        Waits.await("the stored denial")
                .untilAsserted(() -> assertThat(denials(fleet).get(id)).containsExactly(code.name()));
    }

    /** The status of each request that has one. */
    static Map<String, String> statuses(Fleet fleet) throws IOException {
        return all(fleet, "/api/requests").stream()
                .collect(Collectors.toMap(
                        row -> row.get("id").asText(),
                        row -> row.get("status").asText(),
                        (first, later) -> first + " and " + later));
    }

    private static List<JsonNode> all(Fleet fleet, String path) throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        String after = "";
        while (true) {
            HttpResponse<String> answer = fleet.api(path + "?limit=1000" + after);
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            JsonNode page = JSON.readTree(answer.body());
            page.get("items").forEach(rows::add);
            if (!page.hasNonNull("next")) {
                return rows;
            }
            after = "&cursor=" + page.get("next").asText();
        }
    }
}
