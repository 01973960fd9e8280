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

    @Test
    void aSecretReachesTheStepAndNothingElse(Scenario scene) throws Exception {
        store(scene, "carol", marker + "\n");
        Gate step = new Gate(scene, "carol", CARELESS);
        step.launch().outputs(step.folder(), "leak.txt").with(fields -> fields.setSecrets(Map.of("KEY", scene.name())));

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
        assertThat(scene.instance()
                        .cli("audit", "trace", result.getId(), "--json")
                        .run()
                        .orFail()
                        .stdout())
                .contains(step.folder() + "/" + stars)
                .doesNotContain(marker);
        assertNowhere(scene);
    }

    @Test
    void anotherOwnersSecretIsMissingAndNothingIsPrepared(Scenario scene) throws IOException {
        store(scene, "dave", marker);

        scene.assertRefused(
                scene.telltale().user("carol").with(fields -> fields.setSecrets(Map.of("KEY", scene.name()))),
                Code.SECRET_MISSING);
    }

    private static void store(Scenario scene, String user, String value) throws IOException {
        Path folder =
                Files.createDirectories(scene.site().root().resolve("secrets").resolve(user));
        Tree.file(folder.resolve(scene.name()), Owner.CALLER, "0600", value);
    }

    private void assertNowhere(Scenario scene) throws IOException {
        Bus bus = scene.instance().topics().bus();
        try (Admin admin = bus.admin()) {
            assertThat(Bus.await(admin.listTopics().names()))
                    .contains(Topic.OUTPUT.name())
                    .allSatisfy(name -> TopicScan.read(
                            bus,
                            new Topic(name, 1, Map.of()),
                            record -> assertThat(holdsMarker(record.value()))
                                    .as(name)
                                    .isFalse()));
        }
        try (Stream<Path> state = Files.walk(scene.site().home())) {
            List<Path> files = state.filter(Files::isRegularFile).toList();
            assertThat(files).anyMatch(file -> file.endsWith("ledger.db")).noneMatch(this::holdsMarker);
        }
        assertThat(scene.instance().process().log()).doesNotContain(marker);
    }

    private boolean holdsMarker(Path file) {
        try {
            return holdsMarker(Files.readAllBytes(file));
        } catch (NoSuchFileException justRemoved) {
            return false;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private boolean holdsMarker(byte[] bytes) {
        return bytes != null && new String(bytes, ISO_8859_1).contains(marker);
    }
}
