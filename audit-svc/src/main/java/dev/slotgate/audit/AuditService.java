package dev.slotgate.audit;

import dev.slotgate.audit.access.BearerToken;
import dev.slotgate.audit.feed.Feed;
import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.schemas.Codec;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.records.Publisher;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** Opens the store and starts its feed. Without a token, or on a folder that is in use, the service does not start. */
@Singleton
final class AuditService {
    private final BearerToken token;
    private final StateFolder folder;
    private final AuditStore store;
    private final Feed feed;

    AuditService(AuditSettings settings, Bus bus, Codec codec, Publisher publisher) {
        Duration retention = settings.retention();
        if (retention.isNegative() || retention.isZero()) {
            throw new IllegalArgumentException(
                    "slotgate.audit.retention must be a positive time such as 90d, not " + retention);
        }
        token = BearerToken.read(settings.tokenFile());
        folder = StateFolder.lock(settings.state());
        store = new AuditStore(folder.path());
        feed = new Feed(bus, codec, publisher, store, retention);
    }

    void start(@Observes StartupEvent channelsAreOpen) {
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
