package dev.slotgate.audit;

import dev.slotgate.audit.access.BearerToken;
import dev.slotgate.audit.feed.Feed;
import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Codec;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.Wiring;
import dev.slotgate.service.records.Publisher;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Duration;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** Opens the store and starts its feed. Without a token, or on a folder that is in use, the service does not start. */
@Singleton
final class AuditService {
    private static final String RETENTION = "slotgate.audit.retention";

    private final BearerToken token;
    private final StateFolder folder;
    private final AuditStore store;
    private final Feed feed;

    AuditService(Config config, Bus bus, Codec codec, Publisher publisher) {
        Duration retention = config.getValue(RETENTION, Duration.class);
        if (retention.isNegative() || retention.isZero()) {
            throw new IllegalArgumentException(RETENTION + " must be a positive time such as 90d, not " + retention);
        }
        token = BearerToken.read(Path.of(config.getValue("slotgate.audit.token-file", String.class)));
        folder = StateFolder.lock(Path.of(config.getValue("slotgate.audit.state", String.class)));
        store = new AuditStore(folder.path());
        feed = new Feed(bus, codec, publisher, store, retention);
    }

    void start(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent startup) {
        feed.start();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        feed.close();
    }

    @PreDestroy
    void close() {
        store.close();
        folder.close();
    }

    @Produces
    @Singleton
    BearerToken token() {
        return token;
    }

    @Produces
    @Singleton
    AuditStore store() {
        return store;
    }

    @Produces
    @Singleton
    Feed feed() {
        return feed;
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck alive() {
        return () ->
                HealthCheckResponse.named("audit-feed").status(feed.isAlive()).build();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ready() {
        return () -> HealthCheckResponse.named("audit-store")
                .status(feed.isFollowing())
                .build();
    }
}
