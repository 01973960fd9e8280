package dev.slotgate.e2e.deployment;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/** The compose file's broker: its image under Testcontainers where Docker runs, and else the same Kafka from jars. */
final class SecuredBroker {
    private SecuredBroker() {}

    /** Returns, when the broker is up, what stops it. */
    static AutoCloseable start(Layout layout) throws IOException {
        ComposeService kafka = new ComposeService(layout, "kafka");
        return DockerClientFactory.instance().isDockerAvailable() ? container(layout, kafka) : fromJars(layout, kafka);
    }

    /** On the host's network and at the host's paths, so that both kinds of broker take the very same settings. */
    private static AutoCloseable container(Layout layout, ComposeService kafka) {
        Map<String, String> settings = kafka.environment();
        String keys = layout.project().resolve("deploy/site/kafka").toString();
        GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(kafka.image()));
        container
                .withNetworkMode("host")
                .withEnv(settings)
                .withEnv("KAFKA_LOG_DIRS", "/var/lib/kafka/data")
                .withFileSystemBind(keys, keys, BindMode.READ_ONLY)
                .start();
        Command health = Command.of(kafka.healthCheck().toArray());
        Waits.await("the broker's health check")
                .failFast(() -> !container.isRunning())
                .until(() -> health.run().code() == 0);
        return container;
    }

    /** The image's own two steps: its wrapper turns the environment into a file and formats the log, then Kafka runs. */
    private static AutoCloseable fromJars(Layout layout, ComposeService kafka) throws IOException {
        Path none = Files.createDirectory(layout.path("/no-config"));
        Path config = Files.createDirectory(layout.path("/kafka-config"));
        Command setUp =
                java("kafka.docker.KafkaDockerWrapper").arguments("setup", "-D", none, "-M", none, "-F", config);
        kafka.environment().forEach(setUp::env);
        setUp.run().orFail();

        Child broker = java("kafka.Kafka")
                .arguments(config.resolve("server.properties"))
                .start();
        Command health = Command.of(kafka.healthCheck().toArray());
        broker.await("the broker's health check", () -> health.run().code() == 0);
        return broker;
    }

    private static Command java(String mainClass) {
        return Checkout.java("-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider", mainClass)
                .env("CLASSPATH", System.getProperty("java.class.path"));
    }
}
