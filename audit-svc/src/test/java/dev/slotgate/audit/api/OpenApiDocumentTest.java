package dev.slotgate.audit.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Page;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class OpenApiDocumentTest {
    private final ObjectMapper json = new ObjectMapper();
    private JsonNode document;

    @BeforeEach
    void read() throws IOException {
        try (InputStream yaml = new OpenApiDocument().read()) {
            document = json.valueToTree(new Yaml().load(yaml));
        }
    }

    @Test
    void describesEveryRoute() {
        assertThat(names(document.path("paths")))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(AuditApi.class.getMethods())
                        .filter(method -> method.isAnnotationPresent(Path.class))
                        .map(method -> "/api" + method.getAnnotation(Path.class).value())
                        .toList());
    }

    @Test
    void describesEveryFieldThatIsSent() throws IOException {
        for (Schema event : List.of(Denial.getClassSchema(), Decision.getClassSchema())) {
            assertThat(properties(event.getName()))
                    .isEqualTo(
                            event.getFields().stream().map(Schema.Field::name).toList());
        }
        Trace trace = new Trace("r", Attempt.NONE, new Page<>(List.of(), null), List.of(), new Page<>(List.of(), null));
        assertThat(properties("Trace")).isEqualTo(names(json.readTree(Answers.trace(trace))));
    }

    @Test
    void everyReferenceResolves() {
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());
    }

    private List<String> properties(String schema) {
        return names(document.at("/components/schemas/" + schema + "/properties"));
    }

    private static List<String> names(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }
}
