package dev.slotgate.e2e.lifecycle;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

@OnSharedInstance
class SecretLeakTest {
    /** Leaks the value whole, in two writes, in a declared output, and in a denied and a missing path. */
    private static final String CARELESS = """
            echo "${#KEY} $KEY"
            printf %s "${KEY%-*}" >&2; sleep 0.2; echo "-${KEY##*-}" >&2
            echo "$KEY" > leak.txt
            touch "../$KEY" 2>/dev/null; test -e "$KEY"
            """;

    private final String marker = UUID.randomUUID().toString();

    /** Is no secret, so every search that must miss the marker must find this. */
    private final String control = UUID.randomUUID().toString();

    @Test
    void aSecretReachesTheStepAndNothingElse(Scenario scenario) throws Exception {
        store(scenario, "carol", marker + "\n");
        Gate step = new Gate(scenario, "carol", CARELESS);
        step.launch()
                .outputs(step.folder(), "leak.txt")
                .with(fields -> fields.setSecrets(Map.of("KEY", scenario.name())));

        step.launch().with(fields -> fields.setLabels(Map.of("control", control)));
        step.send().awaitStart();
        assertThat(step.processes()).isNotEmpty();
        assertThat(ProcessHandle.allProcesses()
                        .map(process -> process.info().commandLine().orElse("")))
                .noneMatch(line -> line.contains(marker));
        Result result = step.finish();

        String stars = "*".repeat(marker.length());
        assertResult(result).succeeded().printed("36 " + stars + "\n").complained(stars);
        assertThat(step.folder().resolve("leak.txt")).hasContent(marker);
        assertThat(result.getOutputs().get(0).getText()).isEqualTo(stars + "\n");
        assertThat(result.getDenials()).extracting(Denial::getPath).containsOnly("../" + stars);
        assertThat(scenario.instance()
                        .cli("audit", "trace", result.getId(), "--json")
                        .run()
                        .orFail()
                        .stdout())
                .contains(step.folder() + "/" + stars)
                .doesNotContain(marker);
        assertNowhere(scenario);
    }

    @Test
    void anotherOwnersSecretIsMissingAndNothingIsPrepared(Scenario scenario) throws IOException {
        store(scenario, "dave", marker);

        scenario.assertRefused(
                scenario.telltale().user("carol").with(fields -> fields.setSecrets(Map.of("KEY", scenario.name()))),
                Code.SECRET_MISSING);
    }

    private static void store(Scenario scenario, String user, String value) throws IOException {
        Path folder = Files.createDirectories(
                scenario.site().root().resolve("secrets").resolve(user));
        Tree.file(folder.resolve(scenario.name()), Owner.CALLER, "0600", value);
    }

    private void assertNowhere(Scenario scenario) throws IOException {
        Map<String, String> topics = topics(scenario.instance().topics().bus());
        assertThat(topics.values()).noneMatch(text -> text.contains(marker));
        for (Topic topic : List.of(Topic.REQUESTS, Topic.decisions("local"), Topic.RESULTS, Topic.AUDIT)) {
            assertThat(topics.get(topic.name()).contains(control))
                    .as(topic.name())
                    .isTrue();
        }
        assertThat(topics.get(Topic.OUTPUT.name()).contains("36 " + "*".repeat(marker.length())))
                .isTrue();
        try (Stream<Path> state = Files.walk(scenario.site().home())) {
            assertThat(state.filter(Files::isRegularFile).toList())
                    .anyMatch(file -> file.toString().contains("ledger.db") && holds(file, control))
                    .noneMatch(file -> holds(file, marker));
        }
        assertThat(scenario.instance().process().log()).doesNotContain(marker);
    }

    /** Every key, header and value, by topic. */
    private static Map<String, String> topics(Bus bus) {
        Map<String, String> topics = new HashMap<>();
        try (Admin admin = bus.admin()) {
            for (String name : Bus.await(admin.listTopics().names())) {
                StringBuilder all = new StringBuilder();
                TopicScan.read(bus, new Topic(name, 1, Map.of()), record -> {
                    all.append(record.key()).append(text(record.value()));
                    record.headers().forEach(header -> all.append(header.key()).append(text(header.value())));
                });
                topics.put(name, all.toString());
            }
        }
        return topics;
    }

    private static boolean holds(Path file, String text) {
        try {
            return text(Files.readAllBytes(file)).contains(text);
        } catch (NoSuchFileException justRemoved) {
            return false;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "" : new String(bytes, ISO_8859_1);
    }
}
