package dev.slotgate.egress;

import dev.slotgate.proxy.EgressServer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToDoubleFunction;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Runs the proxy, with health and metrics. */
@Singleton
public final class EgressApplication {
    private final EgressServer server;

    EgressApplication(@ConfigProperty(name = "slotgate.egress.folder") Path folder) throws IOException {
        if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
            throw new IllegalStateException(
                    "egress-svc reads what steps send, so it does not run as root: give it an account of its own");
        }
        server = new EgressServer(folder);
    }

    void start(@Observes StartupEvent startup, MeterRegistry registry) {
        for (String name : server.metrics().keySet()) {
            ToDoubleFunction<EgressServer> value = from -> from.metrics().getOrDefault(name, 0L);
            if (name.endsWith(".total")) {
                FunctionCounter.builder(name, server, value).register(registry);
            } else {
                Gauge.builder(name, server, value).register(registry);
            }
        }
        server.serve();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        server.close();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck socketHealth() {
        return () -> HealthCheckResponse.named("egress socket")
                .status(server.isServing())
                .build();
    }
}
