package dev.slotgate.service;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.health.SmallRyeHealth;
import io.smallrye.health.SmallRyeHealthReporter;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a service whose liveness is down. systemd and Compose restart a process that exits, and no other. */
@Singleton
final class LivenessWatch {
    private static final Logger LOG = LoggerFactory.getLogger(LivenessWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration ORDERLY_STOP = Duration.ofSeconds(90);
    private static final int EXIT_CODE = 1;

    private final SmallRyeHealthReporter health;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "slotgate-liveness"));

    LivenessWatch(SmallRyeHealthReporter health) {
        this.health = health;
    }

    void start(@Observes StartupEvent afterChannelsHaveOpened) {
        var unused = timer.scheduleWithFixedDelay(
                this::look, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    void stop(@Observes @Priority(0) ShutdownEvent beforeAnythingCloses) {
        timer.shutdownNow();
    }

    private void look() {
        try {
            SmallRyeHealth liveness = health.getLiveness();
            if (liveness.isDown()) {
                LOG.error(
                        "A part of the service has died, so it exits to be restarted health={}", liveness.getPayload());
                CompletableFuture.delayedExecutor(ORDERLY_STOP.toSeconds(), TimeUnit.SECONDS)
                        .execute(() -> Runtime.getRuntime().halt(EXIT_CODE));
                timer.shutdown();
                Quarkus.asyncExit(EXIT_CODE);
            }
        } catch (RuntimeException e) {
            LOG.debug("Liveness could not be read", e);
        }
    }
}
