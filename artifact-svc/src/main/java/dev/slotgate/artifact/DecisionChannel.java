package dev.slotgate.artifact;

import dev.slotgate.artifact.publishing.Publishing;
import dev.slotgate.artifact.scopes.Scopes;
import dev.slotgate.artifact.state.RecordedDrafts;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.hostagent.HostAgent;
import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.hostagent.folders.OwnFolders;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.service.Health;
import dev.slotgate.service.Policies;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.TopicKeeper;
import dev.slotgate.service.Wiring;
import dev.slotgate.service.records.Publisher;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.InstantSource;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** The Kafka edge, which also puts the service together and takes it apart. */
@Singleton
public final class DecisionChannel {
    private final PolicySource policy;
    private final StateFolder state;
    private final ArtifactService service;
    private final HostAgent agent;

    DecisionChannel(Config config, Bus bus, Codec codec, Publisher publisher, TopicKeeper topics, PolicySource policy)
            throws IOException {
        HostSettings settings = HostSettings.of(config, "artifact");
        this.policy = policy;
        state = StateFolder.lock(settings.state());
        Drafts drafts = new RecordedDrafts(state.path());
        Scopes scopes = new Scopes(state.path(), drafts, InstantSource.system());
        Publishing publishing = new Publishing(state.path(), scopes, OwnFolders.of(config, settings), drafts);
        service = new ArtifactService(scopes, publishing, policy);
        agent = new HostAgent(new HostAgent.Platform(bus, codec, publisher, topics, policy), settings, state, service);
    }

    void start(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent topicsExist) {
        agent.beginReading();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        agent.stopReading();
        service.close();
        agent.close();
        state.close();
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck feedHealth() {
        return () -> Health.of("artifact decisions", agent.death());
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ledgerHealth() {
        return () -> Health.of("artifact ledger", agent.fault());
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck policyHealth() {
        return () -> Policies.health("artifact policy", policy.current());
    }
}
