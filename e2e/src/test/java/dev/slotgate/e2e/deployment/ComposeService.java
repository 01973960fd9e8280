package dev.slotgate.e2e.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;

/** One service of {@code docker-compose.yml}, with its variables filled in and its mounts turned into local paths. */
final class ComposeService {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$|\\$\\{(\\w+):([-?])([^}]*)}");

    private final Layout layout;
    private final JsonNode service;
    private final Properties variables = new Properties();
    private final Map<String, Path> mounts = new LinkedHashMap<>();

    ComposeService(Layout layout, String name) throws IOException {
        this.layout = layout;
        Object whole = new Yaml().load(Files.readString(layout.project().resolve("docker-compose.yml")));
        service = JSON.valueToTree(whole).required("services").required(name);
        try (Reader dotEnv = Files.newBufferedReader(layout.project().resolve(".env"))) {
            variables.load(dotEnv);
        }
        for (JsonNode volume : service.path("volumes")) {
            String[] ends = volume.asText().split(":", -1);
            mounts.put(
                    ends[1],
                    Files.createDirectories(layout.project().resolve(ends[0]).normalize()));
        }
    }

    String image() {
        return service.required("image").asText();
    }

    Map<String, String> environment() {
        Map<String, String> values = new LinkedHashMap<>();
        service.required("environment")
                .properties()
                .forEach(entry ->
                        values.put(entry.getKey(), local(entry.getValue().asText())));
        return values;
    }

    List<String> command() {
        return words(service.required("command"), this::local);
    }

    List<String> healthCheck() {
        List<String> test = words(service.requiredAt("/healthcheck/test"), this::local);
        assertThat(test).first().isEqualTo("CMD");
        return test.subList(1, test.size());
    }

    /** What the service's Dockerfile runs. */
    List<String> entryPoint() throws IOException {
        String module = service.required("build").asText();
        String line = Files.readAllLines(layout.project().resolve(module).resolve("Dockerfile")).stream()
                .filter(each -> each.startsWith("ENTRYPOINT "))
                .findFirst()
                .orElseThrow();
        return words(JSON.readTree(line.substring(line.indexOf('['))), layout::onHost);
    }

    private static List<String> words(JsonNode array, UnaryOperator<String> change) {
        return array.valueStream().map(JsonNode::asText).map(change).toList();
    }

    /** Ports come first, since a password or a temporary folder's name may hold the same digits. */
    private String local(String text) {
        String local = layout.withLocalPorts(text);
        for (Map.Entry<String, Path> mount : mounts.entrySet()) {
            local = local.replace(mount.getKey(), mount.getValue().toString());
        }
        return VARIABLE.matcher(local).replaceAll(use -> Matcher.quoteReplacement(value(use)));
    }

    private String value(MatchResult use) {
        if (use.group(1) == null) {
            return "$";
        }
        String value = variables.getProperty(use.group(1), use.group(2).equals("-") ? use.group(3) : null);
        assertThat(value).as("%s in .env", use.group(1)).isNotNull();
        return value;
    }
}
