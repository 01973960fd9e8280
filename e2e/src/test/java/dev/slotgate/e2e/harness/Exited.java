package dev.slotgate.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;

/** What a finished program left. */
public record Exited(int code, String stdout, String stderr) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public Exited orFail() {
        return expect(0);
    }

    public Exited expect(int expected) {
        assertThat(code).as("the exit code, after%n%s%s", stdout, stderr).isEqualTo(expected);
        return this;
    }

    /** Standard output, which must be one JSON value a line. */
    public List<JsonNode> jsonLines() {
        return stdout.lines().map(Exited::parse).toList();
    }

    private static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new AssertionError("not a line of JSON: " + line, e);
        }
    }
}
