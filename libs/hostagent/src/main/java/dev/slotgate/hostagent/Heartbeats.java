package dev.slotgate.hostagent;

import dev.slotgate.events.Heartbeat;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.Version;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.signing.TrustedKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells {@code slotgate.hosts} how a host service is: at intervals, and as soon as its policy or keys change. */
final class Heartbeats implements Runnable {
    static final Duration LOOK = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);

    private final HostAgent.Platform platform;
    private final String host;
    private final String service;
    private final TrustedKeys keys;
    private final Consumer<Heartbeat.Builder> condition;
    private CompletableFuture<Void> sending = CompletableFuture.completedFuture(null);
    private @Nullable Heartbeat last;

    Heartbeats(
            HostAgent.Platform platform,
            String host,
            String service,
            TrustedKeys keys,
            Consumer<Heartbeat.Builder> condition) {
        this.platform = platform;
        this.host = host;
        this.service = service;
        this.keys = keys;
        this.condition = condition;
    }

    /** Heartbeats do not go through the outbox, nor pile up in an outage: only the newest means anything. */
    @Override
    public void run() {
        try {
            Heartbeat beat = now();
            if (sending.isDone() && isDue(beat)) {
                last = beat;
                sending = platform.publisher()
                        .send(Outgoing.of(Topic.HOSTS, host + "/" + service, beat))
                        .exceptionally(Heartbeats::failed);
            }
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    private boolean isDue(Heartbeat beat) {
        return last == null
                || Duration.between(last.getTime(), beat.getTime()).abs().compareTo(Topic.HEARTBEAT_INTERVAL) >= 0
                || !Heartbeat.newBuilder(last).setTime(beat.getTime()).build().equals(beat);
    }

    private Heartbeat now() {
        PolicyState policy = platform.policy().current();
        Heartbeat.Builder beat = Heartbeat.newBuilder()
                .setHost(host)
                .setService(service)
                .setTime(Instant.now())
                .setVersion(Version.CURRENT)
                .setPolicyHash(
                        policy instanceof PolicyState.Loaded loaded
                                ? loaded.policy().hash()
                                : null)
                .setKeyIds(keys.ids());
        condition.accept(beat);
        if (policy instanceof PolicyState.Broken broken) {
            beat.setFault("the policy cannot be used: " + broken.error());
        }
        return beat.build();
    }

    private static @Nullable Void failed(Throwable cause) {
        LOG.warn("Heartbeat was not sent cause={}", cause.toString());
        return null;
    }
}
