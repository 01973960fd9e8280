package dev.slotgate.hostagent;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.events.Decision;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.hostagent.ledger.OutboxRelay;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Meters;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.TopicKeeper;
import dev.slotgate.service.records.Publisher;
import dev.slotgate.service.signing.TrustedKeys;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Reads the decisions, and runs the approval checks, the ledger and the outbox, on behalf of one host service. */
public final class HostAgent implements AutoCloseable {
    /** What all the services in a JVM share. */
    public record Platform(Bus bus, Codec codec, Publisher publisher, TopicKeeper topics, PolicySource policy) {}

    private final Ledger ledger;
    private final OutboxRelay relay;
    private final DecisionFeed feed;
    private final ScheduledExecutorService chores = Executors.newScheduledThreadPool(2);

    /** Starts by giving a result to whatever the last process left unfinished. The caller holds the state folder. */
    public HostAgent(Platform platform, HostSettings settings, StateFolder state, Service service) throws IOException {
        platform.topics().keep(List.of(Topic.decisions(settings.host())));
        ledger = new Ledger(state.path().resolve("ledger.db"), Clock.systemUTC());
        for (Decision orphan : ledger.unfinished()) {
            new Reporter(orphan, ledger).interrupted("the host's service died before this request finished");
        }
        TrustedKeys keys = new TrustedKeys(settings.trustedKeys());
        Intake intake = new Intake(settings.host(), platform.codec(), keys, platform.policy(), ledger, service);
        feed = new DecisionFeed(platform.bus(), settings, intake);
        platform.topics().onReplaced(Topic.decisions(settings.host()), feed::startOver);
        relay = new OutboxRelay(ledger.outbox(), platform.publisher(), service::allSent);
        relay.start();
        var unused = chores.scheduleWithFixedDelay(ledger::prune, 1, 60, TimeUnit.MINUTES);
        Heartbeats heartbeats = new Heartbeats(platform, settings, keys, () -> fault().or(service::fault));
        var unusedToo = chores.scheduleWithFixedDelay(heartbeats, 0, Heartbeats.LOOK.toMillis(), TimeUnit.MILLISECONDS);
        Meters.outbox(settings.service(), ledger.outbox()::size);
    }

    public void beginReading() {
        feed.start();
    }

    /** To be called before the service closes. What is not read by then waits in the topic. */
    public void stopReading() {
        feed.close();
    }

    /** Why decisions are no longer read, if they are not. Only a restart cures it. */
    public Optional<String> death() {
        return feed.death();
    }

    /** Why results cannot be stored or sent, if they cannot. */
    public Optional<String> fault() {
        return ledger.fault().or(relay::fault).or(feed::fault);
    }

    @Override
    public void close() {
        chores.shutdownNow();
        relay.close();
        ledger.close();
    }
}
