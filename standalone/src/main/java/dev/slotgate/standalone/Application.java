package dev.slotgate.standalone;

import dev.slotgate.cli.Fault;
import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.standalone.warmup.Echo;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs once the services have started. It waits for their partitions and not for their health, since a launcher that
 * cannot sandbox is unhealthy and still answers.
 */
@Singleton
@Unremovable
public final class Application implements QuarkusApplication {
    private static final Duration JOIN_WAIT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(10);

    private final KafkaClientService kafka;
    private final Echo echo;
    private final HostSettings host;

    Application(KafkaClientService kafka, Echo echo, HostSettings host) {
        this.host = host;
        this.echo = echo;
        this.kafka = kafka;
    }

    @Override
    public int run(String... args) throws IOException, InterruptedException {
        kafka.getConsumerChannels().forEach(this::awaitPartitions);
        if (Services.current().warmsUp()) {
            echo.run(host.host());
        }
        Services.current().announce();
        Quarkus.waitForExit();
        return 0;
    }

    private void awaitPartitions(String channel) {
        long began = System.nanoTime();
        while (kafka.getConsumer(channel)
                .getAssignments()
                .await()
                .atMost(JOIN_WAIT)
                .isEmpty()) {
            if (System.nanoTime() - began > JOIN_WAIT.toNanos()) {
                throw new Fault("the channel " + channel + " was given no partition: is another service in its group?");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
