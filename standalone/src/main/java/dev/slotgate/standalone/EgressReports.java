package dev.slotgate.standalone;

import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.launcher.EgressWatch;
import dev.slotgate.service.Health;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An instance's second process has no port, so its health and metrics are served with the rest. */
@Singleton
final class EgressReports {
    private static final Logger LOG = LoggerFactory.getLogger(EgressReports.class);

    private final EgressWatch watch;

    EgressReports(HostSettings host) {
        watch = new EgressWatch(host.egressFolder().orElseThrow());
    }

    void start(@Observes StartupEvent startup) {
        try {
            watch.exportMetrics();
        } catch (IOException e) {
            LOG.error("egress-svc has not started, so egress and publishing are refused cause={}", e.getMessage());
        }
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck health() {
        return () -> Health.of("egress", watch.fault());
    }
}
