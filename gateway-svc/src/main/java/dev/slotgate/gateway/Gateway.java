package dev.slotgate.gateway;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.service.Health;
import dev.slotgate.service.Meters;
import dev.slotgate.service.records.AuditEvents;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.records.Publisher;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;

/** Lets calls in, and ends those that can no longer be served. */
@Singleton
final class Gateway {
    private static final Duration RELOAD = Duration.ofMillis(250);
    private static final Duration BROKER_LOOK = Duration.ofSeconds(1);

    private final Tokens tokens;
    private final Call.Backend backend;
    private final Set<Call> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService chores =
            Executors.newScheduledThreadPool(2, task -> new Thread(task, "slotgate-gateway"));

    Gateway(GatewaySettings settings, Bus bus, Publisher publisher) {
        if (Math.min(settings.maxOpenCalls(), Math.min(settings.callsPerSecond(), settings.burst())) < 1) {
            throw new IllegalArgumentException(
                    "slotgate.gateway.max-open-calls, calls-per-second and burst must each be at least 1");
        }
        tokens = new Tokens(settings);
        backend = new Call.Backend(new BrokerLink(bus), new SharedAttempts(), denial -> {
            Meters.denied(denial);
            var unused = publisher.send(Outgoing.audit(AuditEvents.denied(denial)));
        });
    }

    void start(@Observes StartupEvent channelsAreOpen) {
        Meters.gatewayCalls(open::size);
        every(RELOAD, () -> {
            tokens.reload();
            open.stream()
                    .filter(call -> !tokens.isStillValid(call.token()))
                    .forEach(call -> call.interrupt(tokens.unknown()));
        });
        every(BROKER_LOOK, () -> {
            backend.broker().look();
            if (backend.broker().isAway()) {
                open.forEach(call -> call.interrupt(HttpError.brokerAway()));
            }
        });
    }

    private void every(Duration interval, Runnable chore) {
        var unused =
                chores.scheduleWithFixedDelay(chore, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /**
     * Passes the request on once its token can be judged. One that is not known may have been added a moment ago, so it waits for
     * the next reload. Reloading for its sake would let any stranger keep the disk busy.
     */
    void awaitNewToken(RoutingContext http) {
        String authorization = http.request().getHeader("Authorization");
        if (authorization == null || tokens.find(authorization).isPresent()) {
            http.next();
            return;
        }
        Future.fromCompletionStage(tokens.nextReload(), http.vertx().getOrCreateContext())
                .onSuccess(reloaded -> {
                    if (!http.response().closed()) {
                        http.next();
                    }
                });
    }

    /** Nothing of the body is read before the token and its quota have been checked. */
    void post(RoutingContext http) throws HttpError {
        Tokens.Bearer bearer = tokens.presentedBy(http.request().getHeader("Authorization"));
        Call call = new Call(http, bearer, backend);
        Future<Void> over = call.begin();
        open.add(call);
        over.onComplete(done -> open.remove(call));
    }

    @PreDestroy
    void close() {
        chores.shutdownNow();
        backend.broker().close();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck tokensHealth() {
        return () -> Health.of("gateway tokens", tokens.fault());
    }
}
