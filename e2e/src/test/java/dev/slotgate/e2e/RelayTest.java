package dev.slotgate.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.ArtifactEvent;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The relay's side of {@code slotgate.artifacts}: the subscription, and the example that uses it. */
@OnSharedInstance
class RelayTest {
    private static final String DOCUMENTED = "java -cp 'cli/target/lib/*' examples/relay/Relay.java";

    @Test
    void exampleStartsAtTheEarliestEventPassesOverGarbageAndResumesWhereItStopped(Scenario scenario)
            throws IOException {
        assertThat(Files.readAllLines(Checkout.ROOT.resolve("docs/guides/relay.md")))
                .contains(DOCUMENTED);
        Command example = Command.of("sh", "-c", "exec " + DOCUMENTED)
                .in(Checkout.ROOT)
                .env("SLOTGATE_HOME", scenario.site().home());
        scenario.instance().topics().write(Topic.ARTIFACTS, "garbage", "no event".getBytes(UTF_8));
        String first = announce(scenario, "first");

        try (Child relay = example.start()) {
            relay.awaitOutput(Pattern.compile(first + "  alice/tab-1  png 4x3  /shots/first.png\n"));
            assertThat(relay.log()).contains("relay: passed over offset ");
        }
        String second = announce(scenario, "second");

        try (Child relay = example.start()) {
            relay.awaitOutput(Pattern.compile(second));
            assertThat(relay.log()).doesNotContain(first, "passed over");
        }
    }

    @Test
    void eventThatTheListenerFailedOnComesAgain(Scenario scenario) {
        String handled = announce(scenario, "handled");
        String failed = announce(scenario, "failed");
        IOException outage = new IOException("the browser is away");
        try (ArtifactSubscription broken = subscribe(scenario, event -> {
            if (event.getRequestId().equals(failed)) {
                throw outage;
            }
        })) {
            assertThatThrownBy(broken::join).hasCause(outage);
        }

        List<String> heard = new CopyOnWriteArrayList<>();
        ArtifactSubscription next = subscribe(scenario, event -> heard.add(event.getRequestId()));
        try (next) {
            Waits.await("the failed event").until(() -> heard.contains(failed));
        }
        assertThat(heard).doesNotContain(handled);
    }

    private static ArtifactSubscription subscribe(Scenario scenario, ArtifactSubscription.Listener listener) {
        return ArtifactSubscription.open(scenario.instance().topics().bus(), scenario.name(), listener);
    }

    private static String announce(Scenario scenario, String name) {
        String id = scenario.name() + "-" + name;
        Artifact image = new Artifact("/shots/" + name + ".png", "png", 4, 3, 70L, "0".repeat(64));
        ArtifactEvent event = new ArtifactEvent(id, Instant.now(), "local", "alice", "tab-1", Map.of(), image);
        scenario.instance().topics().write(Topic.ARTIFACTS, id, Codec.encode(event));
        return id;
    }
}
