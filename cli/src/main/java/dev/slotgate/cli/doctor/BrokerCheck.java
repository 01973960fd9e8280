package dev.slotgate.cli.doctor;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicCheck;
import dev.slotgate.client.hosts.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;

/** Whether the broker that a state folder names answers, and accepts the credentials there. */
final class BrokerCheck {
    private static final String CHECK = "broker";
    private static final int TIMEOUT_MILLIS = 5000;

    private BrokerCheck() {}

    static List<Finding> of(Instance instance) {
        Finding reached = reach(instance);
        return reached.level() == Finding.Level.OK && instance.isRunning()
                ? Stream.concat(Stream.of(reached), topics(instance.bus()).stream())
                        .toList()
                : List.of(reached);
    }

    private static List<Finding> topics(Bus bus) {
        try (Admin admin = bus.admin()) {
            return TopicCheck.of(admin);
        } catch (AuthorizationException e) {
            return List.of(Finding.ok("topics", "not checked, as this login may not read their settings"));
        }
    }

    private static Finding reach(Instance instance) {
        Path settings = instance.home().clientProperties();
        if (Files.notExists(settings)) {
            return Finding.ok(CHECK, "not checked, as " + settings + " does not exist");
        }
        try {
            if (!instance.isRunning()) {
                return Finding.warning(
                        CHECK, "no instance is running in " + instance.home().folder(), "slotgate up");
            }
            ask(instance.bus());
            return Finding.ok(CHECK, "answers, and accepts " + settings);
        } catch (AuthenticationException e) {
            return Finding.fault(
                    CHECK, "the login failed: " + Fault.describe(e), "correct the SASL or TLS settings in " + settings);
        } catch (KafkaException e) {
            return Finding.fault(
                    CHECK,
                    "the broker does not answer: " + Fault.describe(e),
                    "start it, or correct bootstrap.servers and security.protocol in " + settings);
        } catch (Fault e) {
            return Finding.fault(
                    CHECK,
                    Fault.describe(e),
                    "run doctor as the owner of " + instance.home().folder());
        }
    }

    private static void ask(Bus bus) {
        Admin admin = bus.admin();
        try {
            Bus.await(admin.listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .names());
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
