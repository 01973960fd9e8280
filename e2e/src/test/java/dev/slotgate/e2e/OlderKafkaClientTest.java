package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** An application may bring Kafka's clients itself, as Spring Boot 3.5 does with 3.9. */
@OnSharedInstance
class OlderKafkaClientTest {
    @Test
    void clientRunsALaunchAndClosesCleanly(Scenario scenario) {
        String classPath = Checkout.ROOT.resolve("e2e/target/older/kafka-clients.jar") + ":"
                + Arrays.stream(System.getProperty("java.class.path").split(":"))
                        .filter(entry -> !entry.contains("/org/apache/kafka/"))
                        .collect(Collectors.joining(":"));

        Exited run = Checkout.java(
                        "-cp",
                        classPath,
                        Application.class.getName(),
                        scenario.site().home().resolve("client.properties"))
                .run()
                .orFail();

        assertThat(run.stdout()).contains("3.9.1 SUCCEEDED");
        assertThat(run.stderr()).doesNotContain("NoClassDefFoundError", "NoSuchMethodError");
    }

    static final class Application {
        public static void main(String[] arguments) throws IOException {
            Bus bus = Bus.load(Path.of(arguments[0]));
            try (SlotgateClient client = SlotgateClient.connect(bus);
                    var unused = ArtifactSubscription.open(bus, "older", event -> {})) {
                Request request = Request.newBuilder()
                        .setKind("launch")
                        .setId("older")
                        .setCommand(List.of("id"))
                        .build();
                Result result = client.send(request, (stream, bytes) -> {}).join();
                System.out.println(org.apache.kafka.common.utils.AppInfoParser.getVersion() + " " + result.getStatus());
            }
        }
    }
}
