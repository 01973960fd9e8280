package dev.slotgate.standalone.broker;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A running broker and its controller. Both listen on loopback only, and both demand a password. */
public final class Broker implements AutoCloseable {
    /** Held here because a logger that nobody holds forgets its level. */
    private static final List<Logger> LOGGERS = Stream.of("kafka", "org.apache.kafka", "state.change.logger")
            .map(Logger::getLogger)
            .toList();

    /** It announces an ordinary start as a warning. */
    private static final Logger QUORUM_LOGGER = Logger.getLogger("org.apache.kafka.controller.QuorumController");

    /** The broker's heartbeats go to its own JVM. One that is late, as on a busy machine, does no harm. */
    private static final List<Logger> HEARTBEAT_LOGGERS = Stream.of(
                    "kafka.server.BrokerLifecycleManager", "org.apache.kafka.controller.EventPerformanceMonitor")
            .map(Logger::getLogger)
            .toList();

    private final KafkaRaftServer server;
    private final Endpoint clients;
    private final Endpoint controller;

    private Broker(KafkaRaftServer server, Endpoint clients, Endpoint controller) {
        this.server = server;
        this.clients = clients;
        this.controller = controller;
    }

    /** Returns when clients can connect. The folder may be new, or left by any earlier broker on any port. */
    public static Broker start(Path folder, Endpoint clients) throws IOException {
        // Until Quarkus has set logging up, every level is on, and the broker would spend its start on traces.
        LOGGERS.forEach(logger -> logger.setLevel(Level.WARNING));
        QUORUM_LOGGER.setLevel(Level.SEVERE);
        HEARTBEAT_LOGGERS.forEach(logger -> logger.setLevel(Level.OFF));
        if (folder.toString().contains(",")) {
            throw new Fault("Kafka cannot keep its data in " + folder + ": choose a state folder without a comma");
        }
        Endpoint controller = new Endpoint(Ports.prefer(0), Secret.generate());
        try {
            boolean isNew = !Files.exists(folder.resolve("meta.properties"));
            if (isNew) {
                format(folder);
            }
            KafkaRaftServer server = new KafkaRaftServer(
                    KafkaConfig.fromProps(BrokerSettings.of(folder, clients, controller, isNew), false), Time.SYSTEM);
            server.startup();
            return new Broker(server, clients, controller);
        } catch (Exception e) {
            throw new Fault("the broker did not start", e);
        }
    }

    public String address() {
        return clients.address();
    }

    String controllerAddress() {
        return controller.address();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void format(Path folder) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(BrokerSettings.NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName(BrokerSettings.CONTROLLER)
                .setMetadataLogDirectory(folder.toString())
                .addDirectory(folder.toString())
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .run();
    }
}
