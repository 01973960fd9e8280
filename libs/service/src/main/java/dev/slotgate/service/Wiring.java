package dev.slotgate.service;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.schemas.Codec;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.eclipse.microprofile.config.Config;

/** Makes the shared beans from the service's settings. Services in one JVM share one of each. */
@Singleton
public final class Wiring {
    /** The priority of a start-up observer that needs the topics, and must finish before any channel opens. */
    public static final int BEFORE_CHANNELS = 200;

    private static final int FIRST = 100;

    void createTopics(
            @Observes @Priority(FIRST) StartupEvent startup, TopicKeeper topics, Bus bus, Instance<TopicUse> services) {
        topics.keep(services.stream()
                .flatMap(use -> use.topics().stream())
                .distinct()
                .toList());
        // Before any channel opens, so that a reader of another version can understand the first event.
        try (Producer<String, byte[]> producer = bus.producer()) {
            SchemaTopic.publish(producer, Codec.schemas());
        }
    }

    @Produces
    @Singleton
    Bus bus(@Identifier("default-kafka-broker") Map<String, Object> kafkaSettings) {
        return new Bus(kafkaSettings);
    }

    @Produces
    @Singleton
    Codec codec(Bus bus) {
        return new Codec(new SchemaTopic(bus));
    }

    @Produces
    @Singleton
    ReloadingPolicy policy(Config config) {
        return Policies.follow(config);
    }

    void close(@Disposes ReloadingPolicy source) {
        source.close();
    }
}
