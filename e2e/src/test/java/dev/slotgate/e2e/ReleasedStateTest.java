package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens a state folder as a release left it. The script beside each archive made it. */
class ReleasedStateTest {
    private static final Path RELEASED = Checkout.ROOT.resolve("e2e/src/test/resources/released");
    private static final String RECORDED_AT = "/tmp/slotgate-released";

    @AutoClose
    private final Site site = new Site();

    @ParameterizedTest
    @ValueSource(strings = "first.tar.gz")
    void everythingThatAReleaseStoredOpensWhole(String archive) throws IOException {
        Path root = unpack(archive);
        Path home = root.resolve("home");
        String key = Files.readString(home.resolve("keys/signing.pem"));
        try (Child up =
                Checkout.slotgate(home, "up", "--port", 0, "--http-port", 0).start()) {
            up.awaitOutput(Pattern.compile("slotgate ready"));

            assertThat(output(home, "audit", "requests", "--json")).isEqualTo(recorded(root, "audited-requests"));
            assertThat(output(home, "audit", "denials", "--json")).isEqualTo(recorded(root, "audited-denials"));
            assertThat(output(home, "audit", "replay").toString())
                    .as("the topic")
                    .contains("succeeded", "published");
            assertThat(output(home, "send", RELEASED.resolve("requests.jsonl")))
                    .as("the ledgers")
                    .isEqualTo(recorded(root, "results"));
            assertThat(root.resolve("home-work/workspace/out/runs")).hasContent("ran");

            assertThat(Checkout.slotgate(home, "send", "-")
                            .stdin("""
                            {"kind": "launch", "id": "overtaken", "user": "carol", "command": ["true"]}
                            {"kind": "launch", "user": "carol", "command": ["true"]}
                            {"kind": "publish", "user": "carol", "connection": "tab", "source": "second.png", \
                            "destination": "shots/second.png", "write": ["shots"]}
                            """)
                            .run()
                            .orFail()
                            .jsonLines())
                    .as("a cancel that waited, new work, and the scope")
                    .extracting(result -> result.get("status").asText())
                    .containsExactly("CANCELLED", "SUCCEEDED", "SUCCEEDED");
            assertThat(home.resolve("keys/signing.pem")).hasContent(key);
            assertThat(up.log()).doesNotContain("ERROR");
        }
    }

    /** Moves it to this test's folder, and without root gives it to the caller. */
    private Path unpack(String archive) throws IOException {
        Path root = Tree.folder(site.root().resolve("released"), Owner.CALLER, "0755");
        Command.of("tar", "--extract", "--preserve-permissions", "--file", RELEASED.resolve(archive))
                .in(root)
                .run()
                .orFail();
        try (Stream<Path> leases = Files.list(root.resolve("home/artifact/leases"))) {
            for (Path file : Stream.concat(leases, Stream.of(root.resolve("home/policy.yaml")))
                    .toList()) {
                String text = Files.readString(file).replace(RECORDED_AT, root.toString());
                Files.writeString(
                        file,
                        Owner.isRoot()
                                ? text
                                : text.replace(
                                                "uid: 61000, gid: 61000",
                                                "uid: " + Owner.CALLER.uid() + ", gid: " + Owner.CALLER.gid())
                                        .replace("sharedGid: 61001", "sharedGid: " + Owner.CALLER.gid()));
            }
        }
        return root;
    }

    private static List<JsonNode> output(Path home, Object... arguments) {
        List<JsonNode> rows = Checkout.slotgate(home, arguments).run().orFail().jsonLines();
        rows.forEach(ReleasedStateTest::dropUnsetNewerFields);
        return rows;
    }

    private static void dropUnsetNewerFields(JsonNode node) {
        if (node instanceof ObjectNode record) {
            Stream.of(
                            "destination",
                            "remedy",
                            "connections",
                            "usage",
                            "expected",
                            "expectedDenials",
                            "policyLimits",
                            "within",
                            "memoryBytes",
                            "cpus")
                    .filter(name -> record.path(name).isNull()
                            || (record.path(name).isBoolean()
                                    && !record.path(name).asBoolean())
                            || (record.path(name).isArray() && record.path(name).isEmpty()))
                    .forEach(record::remove);
        }
        node.forEach(ReleasedStateTest::dropUnsetNewerFields);
    }

    private static List<JsonNode> recorded(Path root, String name) throws IOException {
        return new Exited(0, Files.readString(root.resolve(name + ".jsonl")), "").jsonLines();
    }
}
