package dev.slotgate.hostagent;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.hostagent.ledger.OutboxRelay;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Meters;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.TopicKeeper;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Publisher;
import dev.slotgate.service.signing.TrustedKeys;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Takes a host service's decisions, and runs the approval checks, the ledger and the outbox on its behalf. */
public final class HostAgent implements AutoCloseable {
    /** What all the services in a JVM share. */
    @Singleton
    public record Platform(Codec codec, Publisher publisher, TopicKeeper topics, PolicySource policy) {}

    private final Ledger ledger;
    private final Intake intake;
    private final OutboxRelay relay;
    private final BiFunction<String, Consumer<Heartbeat.Builder>, Heartbeats> heartbeatsOf;
    private final List<Heartbeats> heartbeats = new ArrayList<>();
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(3);
    private volatile boolean stopping;

    /**
     * Starts by giving a result to whatever the last process left unfinished. The caller holds the state folder.
     *
     * @param name {@code launcher} or {@code artifact}
     */
    public HostAgent(Platform platform, HostSettings settings, String name, StateFolder state, Service service)
            throws IOException {
        Topic decisions = Topic.decisions(settings.host());
        platform.topics().keep(List.of(decisions));
        platform.topics().rewindWhenReplaced(decisions, name + "-decisions");
        ledger = new Ledger(state.path().resolve("ledger.db"), Clock.systemUTC());
        for (Decision orphan : ledger.unfinished()) {
            new Reporter(orphan, ledger).interrupted("the host's service died before this request finished");
        }
        TrustedKeys keys = new TrustedKeys(settings.trustedKeys().toAbsolutePath());
        intake = new Intake(settings.host(), platform.codec(), keys, platform.policy(), ledger, service);
        relay = new OutboxRelay(ledger.outbox(), platform.publisher());
        heartbeatsOf = (named, condition) -> new Heartbeats(platform, settings.host(), named, keys, condition);
        heartbeats.add(heartbeatsOf.apply(name, beat -> {
            service.describe(beat);
            fault().ifPresent(beat::setFault);
        }));
        Meters.outbox(name, ledger.outbox()::size);
    }

    /** Before {@link #beginSending}: sends the heartbeats of another of the host's services too. */
    public void alsoSpeakFor(String name, Consumer<Heartbeat.Builder> condition) {
        heartbeats.add(heartbeatsOf.apply(name, condition));
    }

    /** To be called once the outgoing channels are open. */
    public void beginSending() {
        relay.start();
        var unused = chores.scheduleWithFixedDelay(ledger::prune, 1, 60, TimeUnit.MINUTES);
        for (Heartbeats each : heartbeats) {
            var unusedToo = chores.scheduleWithFixedDelay(each, 0, Heartbeats.LOOK.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Acknowledges the decisions once the ledger holds all that they need. */
    public CompletionStage<Void> receive(Message<List<byte[]>> decisions) {
        if (stopping) {
            return new CompletableFuture<>();
        }
        intake.accept(Inbound.allOf(decisions));
        return decisions.ack();
    }

    /** To be called before the service closes. What comes later is not acknowledged, and so waits in the topic. */
    public void stopReading() {
        stopping = true;
    }

    /** Why results cannot be stored or sent, if they cannot. */
    public Optional<String> fault() {
        return ledger.fault().or(relay::fault);
    }

    @Override
    public void close() {
        chores.shutdownNow();
        relay.close();
        ledger.close();
    }
}
