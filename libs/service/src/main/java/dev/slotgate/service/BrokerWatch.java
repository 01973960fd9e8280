package dev.slotgate.service;

import dev.slotgate.client.bus.Bus;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/** Reports whether the broker answers, and how far behind each channel is. */
@Singleton
@Readiness
final class BrokerWatch implements HealthCheck {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Bus bus;
    private @Nullable Admin admin;

    BrokerWatch(Bus bus) {
        this.bus = bus;
    }

    @Override
    public HealthCheckResponse call() {
        try {
            Bus.await(admin().describeCluster(new DescribeClusterOptions().timeoutMs((int) TIMEOUT.toMillis()))
                    .nodes());
            return HealthCheckResponse.up("broker");
        } catch (KafkaException e) {
            return HealthCheckResponse.named("broker")
                    .withData("cause", e.toString())
                    .down()
                    .build();
        }
    }

    /** A channel is named for its service, as in "admission-requests". */
    void measureLag(@Observes StartupEvent afterChannelsHaveOpened, KafkaClientService kafka) {
        for (String channel : kafka.getConsumerChannels()) {
            Meters.lag(
                    channel.substring(0, channel.indexOf('-')),
                    () -> kafka.getConsumer(channel)
                            .runOnPollingThread((Consumer<Object, Object> consumer) -> {
                                return Bus.lag(consumer);
                            })
                            .await()
                            .atMost(TIMEOUT));
        }
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = bus.admin();
        }
        return admin;
    }

    @PreDestroy
    synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
