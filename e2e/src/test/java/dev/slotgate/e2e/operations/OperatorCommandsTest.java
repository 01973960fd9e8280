package dev.slotgate.e2e.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.client.hosts.Fleet;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSharedInstance
class OperatorCommandsTest {
    private static final Path PYTHON = Path.of("/usr/bin/python3");

    @Test
    void hostsMarksWhatNeedsAttention(Scenario scenario) {
        Instance instance = scenario.instance();
        String hash = scenario.site().policy().hash();
        instance.process()
                .await(
                        "the heartbeats",
                        () -> Fleet.read(instance.topics().bus()).services().stream()
                                        .filter(service ->
                                                hash.equals(service.heartbeat().getPolicyHash()))
                                        .count()
                                == 3);
        beat(instance, "gone", Instant.EPOCH, "disk full");
        beat(instance, "odd", Instant.now(), null);
        instance.topics().write(Topic.HOSTS, "garbled/launcher", new byte[] {1});
        try {
            Exited table = instance.cli("hosts").run().orFail();

            assertThat(table.stdout())
                    .containsPattern("gone +launcher +\\d+d .* SILENT, FAULT: disk full")
                    .containsPattern("local +artifact .* " + hash.substring(0, 12) + " +\\p{XDigit}{16} +\\S+ +ok")
                    .containsPattern("local +egress .* ok")
                    .containsPattern("odd +launcher .* POLICY DIFFERS");
            assertThat(table.stderr()).contains("garbled/launcher");
        } finally {
            List.of("gone", "odd", "garbled")
                    .forEach(host -> instance.topics().write(Topic.HOSTS, host + "/launcher", null));
        }
        assertThat(instance.cli("hosts", "--json").run().orFail().jsonLines())
                .extracting(row -> row.get("service").asText() + " " + row.get("silent"))
                .containsExactly("artifact false", "egress false", "launcher false");
    }

    @Test
    void tokenAndJavaSettingsAreTheInstances(Scenario scenario) {
        Path home = scenario.site().home();

        assertThat(home.resolve("token"))
                .hasContent(scenario.instance().cli("token").run().orFail().stdout());
        assertThat(home.resolve("client.properties"))
                .hasContent(
                        scenario.instance().cli("client-config").run().orFail().stdout());
    }

    @Test
    void keygenMakesAKeyOnce(Scenario scenario, @TempDir Path folder) {
        Command keygen = scenario.instance().cli("keygen", "--json").in(folder);

        String id = keygen.run().orFail().jsonLines().get(0).get("id").asText();

        assertThat(keygen.run().expect(125).stderr()).contains("signing.pem exists");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("signing.pem", id + ".pem");
    }

    @Test
    void pythonOrchestratorRunsItsWorkflowAndExplainsADenial(Scenario scenario, @TempDir Path folder)
            throws IOException {
        assumeTrue(
                Files.isExecutable(PYTHON)
                        && Command.of(PYTHON, "-c", "import avro, confluent_kafka")
                                        .run()
                                        .code()
                                == 0,
                "python3-avro and python3-confluent-kafka are not installed");
        Path settings =
                save(folder.resolve("kafka.conf"), scenario.instance().cli("client-config", "--format", "librdkafka"));
        Path schema = save(folder.resolve("Request.avsc"), scenario.instance().cli("schema", "Request"));

        Exited example = Command.of(
                        PYTHON,
                        Checkout.ROOT.resolve("examples/python/orchestrator.py"),
                        settings,
                        schema,
                        "--folder",
                        scenario.relative("flow"))
                .run()
                .orFail();

        assertThat(example.stdout())
                .containsSubsequence(
                        "numbers: SUCCEEDED",
                        "sum-ungranted: FAILED",
                        "NO_GRANT",
                        "fix ",
                        "sum: SUCCEEDED",
                        "the sum is 55");
        assertThat(scenario.path("flow/sum/sum.txt")).hasContent("55");
    }

    private static Path save(Path file, Command command) throws IOException {
        return Files.writeString(file, command.run().orFail().stdout());
    }

    private static void beat(Instance instance, String host, Instant time, String fault) {
        instance.topics()
                .write(
                        Topic.HOSTS,
                        host + "/launcher",
                        Codec.encode(new Heartbeat(host, "launcher", time, "1", "other", List.of(), fault, null)));
    }
}
