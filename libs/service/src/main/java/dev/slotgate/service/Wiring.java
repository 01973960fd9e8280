package dev.slotgate.service;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.service.records.Publisher;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Map;
import org.eclipse.microprofile.config.Config;

/** Makes the shared beans from the service's settings. Services in one JVM share one of each. */
@Singleton
public final class Wiring {
    /** The priority of a start-up observer that needs the topics, and must finish before any channel opens. */
    public static final int BEFORE_CHANNELS = 200;

    private static final int FIRST = 100;

    void createTopics(
            @Observes @Priority(FIRST) StartupEvent startup,
            TopicKeeper topics,
            Publisher publisher,
            Instance<TopicUse> services) {
        topics.keep(services.stream()
                .flatMap(use -> use.topics().stream())
                .distinct()
                .toList());
        publisher.publishSchemas();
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
    Publisher publisher(Bus bus) {
        return new Publisher(bus);
    }

    void close(@Disposes Publisher publisher) {
        publisher.close();
    }

    @Produces
    @Singleton
    @DefaultBean
    PolicySource policy(Config config) {
        return Policies.follow(config);
    }

    void close(@Disposes PolicySource source) {
        if (source instanceof ReloadingPolicy reloading) {
            reloading.close();
        }
    }
}
