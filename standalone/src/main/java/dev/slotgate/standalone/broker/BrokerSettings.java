package dev.slotgate.standalone.broker;

import java.nio.file.Path;
import java.util.Properties;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A one-node KRaft cluster that is closed to strangers, small, and quick to start. */
final class BrokerSettings {
    static final int NODE = 1;
    static final String CONTROLLER = "CONTROLLER";

    private final Properties settings = new Properties();

    private BrokerSettings() {}

    static Properties of(Path folder, Endpoint clients, Endpoint controller, boolean isNew) {
        BrokerSettings broker = new BrokerSettings();
        broker.oneNode(folder, controller);
        broker.listeners(clients, controller);
        broker.quickStart(isNew);
        broker.smallFootprint();
        return broker.settings;
    }

    private void oneNode(Path folder, Endpoint controller) {
        set("process.roles", "broker,controller");
        set("node.id", NODE);
        set("controller.quorum.voters", NODE + "@" + controller.address());
        set("log.dirs", folder);
        set("auto.create.topics.enable", false);
        set("offsets.topic.replication.factor", 1);
        set("transaction.state.log.replication.factor", 1);
        set("transaction.state.log.min.isr", 1);
        set("transaction.state.log.num.partitions", 1);
        set("share.coordinator.state.topic.replication.factor", 1);
        set("share.coordinator.state.topic.min.isr", 1);
    }

    /** The controller demands a password too: whoever reaches it can reconfigure the broker. */
    private void listeners(Endpoint clients, Endpoint controller) {
        set("listeners", "CLIENT://" + clients.address() + "," + CONTROLLER + "://" + controller.address());
        set("advertised.listeners", "CLIENT://" + clients.address());
        set("listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT," + CONTROLLER + ":SASL_PLAINTEXT");
        set("inter.broker.listener.name", "CLIENT");
        set("controller.listener.names", CONTROLLER);
        set("sasl.enabled.mechanisms", Endpoint.MECHANISM + ",PLAIN");
        set("sasl.mechanism.inter.broker.protocol", Endpoint.MECHANISM);
        set("listener.name.client.scram-sha-256.sasl.jaas.config", clients.login());
        set("listener.name.client.scram-sha-256.sasl.server.callback.handler.class", ScramLogin.class.getName());
        // For librdkafka before 2.6.1, whose SCRAM Kafka 4 rejects.
        set("listener.name.client.plain.sasl.jaas.config", accepting(clients.password()));
        set("listener.name.controller.sasl.enabled.mechanisms", "PLAIN");
        set("sasl.mechanism.controller.protocol", "PLAIN");
        set("listener.name.controller.plain.sasl.jaas.config", accepting(controller.password()));
    }

    private void quickStart(boolean isNew) {
        set("group.initial.rebalance.delay.ms", 0);
        set("group.coordinator.append.linger.ms", 0);
        set("controller.quorum.append.linger.ms", 0);
        set("offsets.topic.num.partitions", 1);
        // A broker that starts again cannot register until its old session has timed out.
        set("broker.session.timeout.ms", isNew ? 60_000 : 3000);
        // A heartbeat that takes longer than this is given up. If all do, as on a slow machine, the broker is fenced.
        set("broker.heartbeat.interval.ms", 500);
        // There is no other broker to hand partitions to.
        set("controlled.shutdown.enable", false);
    }

    private void smallFootprint() {
        set("num.network.threads", 1);
        set("num.io.threads", 2);
        set("background.threads", 2);
        set("group.coordinator.threads", 1);
        set("log.cleaner.dedupe.buffer.size", 4 << 20);
        set("log.index.size.max.bytes", 1 << 20);
        // Only closed segments expire or are compacted.
        set("log.segment.bytes", 128 << 20);
        set("log.roll.hours", 24);
        // Live output can come in at hundreds of megabytes a minute.
        set("log.initial.task.delay.ms", 1000);
        set("log.retention.check.interval.ms", 2000);
        set("log.segment.delete.delay.ms", 1000);
        // Compression must not get a record past the limit on its size: every reader would have to expand it.
        set("max.decompressed.message.bytes", 1_048_588);
        set("metric.reporters", "");
    }

    private static String accepting(Secret password) {
        return "%1$s required username=\"%2$s\" password=\"%3$s\" user_%2$s=\"%3$s\";"
                .formatted(PlainLoginModule.class.getName(), Endpoint.USER, password.text());
    }

    private void set(String name, Object value) {
        settings.setProperty(name, value.toString());
    }
}
