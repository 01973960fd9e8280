package dev.slotgate.standalone.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerTest {
    private static Endpoint endpoint;
    private static Broker broker;
    private static Bus bus;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        endpoint = new Endpoint(Ports.prefer(0), Secret.generate());
        broker = Broker.start(folder, endpoint);
        bus = new Bus(endpoint.clientSettings());
        bus.createMissing(Topic.SHARED);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void clientWithThePasswordIsServed() {
        try (Admin admin = bus.admin()) {
            assertThat(Bus.await(admin.listTopics().names())).contains(Topic.REQUESTS.name());
        }
    }

    @Test
    void clientWithoutCredentialsIsNeverAnswered() {
        Bus anonymous = new Bus(Map.of(
                "bootstrap.servers", broker.address(), "default.api.timeout.ms", 2000, "request.timeout.ms", 2000));
        try (Admin admin = anonymous.admin()) {
            assertThatThrownBy(() -> Bus.await(admin.listTopics().names())).isInstanceOf(TimeoutException.class);
        }
    }

    @Test
    void wrongPasswordIsRejected() {
        Bus guessing = new Bus(new Endpoint(endpoint.port(), Secret.generate()).clientSettings());

        assertThatThrownBy(() -> SlotgateClient.connect(guessing)).isInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void controllerRejectsEvenTheClientsPassword() {
        Map<String, String> settings = new HashMap<>(endpoint.clientSettings());
        settings.remove("bootstrap.servers");
        settings.put("bootstrap.controllers", broker.controllerAddress());
        settings.put("sasl.mechanism", "PLAIN");
        settings.put("sasl.jaas.config", endpoint.login().replace("scram.Scram", "plain.Plain"));
        try (Admin admin = new Bus(settings).admin()) {
            assertThatThrownBy(() -> Bus.await(admin.describeCluster().nodes()))
                    .isInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void requestThatKafkaCannotCarryIsAnsweredLocally() throws Exception {
        Request huge = Request.newBuilder()
                .setKind("launch")
                .setId("huge")
                .setStdin("x".repeat(2 << 20))
                .build();
        try (SlotgateClient client = SlotgateClient.connect(bus)) {
            assertThat(client.send(huge).get(1, TimeUnit.MINUTES).getCode()).isEqualTo("TOO_LARGE");
        }
    }
}
