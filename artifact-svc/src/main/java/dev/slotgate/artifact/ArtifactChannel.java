package dev.slotgate.artifact;

import dev.slotgate.artifact.publishing.Publishing;
import dev.slotgate.artifact.scopes.Scopes;
import dev.slotgate.artifact.state.RecordedDrafts;
import dev.slotgate.hostagent.HostAgent;
import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.UnixSockets;
import dev.slotgate.images.ImageValidator;
import dev.slotgate.images.Images;
import dev.slotgate.images.RemoteImages;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.service.Health;
import dev.slotgate.service.Policies;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.Wiring;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** The Kafka edge, which also puts the service together and takes it apart. */
@Singleton
public final class ArtifactChannel {
    private static final String CHANNEL = "artifact-decisions";

    private final PolicySource policy;
    private final StateFolder state;
    private final ArtifactService service;
    private final HostAgent agent;

    ArtifactChannel(HostSettings host, HostAgent.Platform platform) throws IOException {
        policy = platform.policy();
        state = StateFolder.lock(host.artifactState()
                .orElseThrow(
                        () -> new IllegalArgumentException("set SLOTGATE_ARTIFACT_STATE to the service's own folder")));
        Drafts drafts = new RecordedDrafts(state.path());
        Scopes scopes = new Scopes(state.path(), drafts, InstantSource.system());
        ImageValidator images = host.imagesSocket()
                .<ImageValidator>map(socket -> new RemoteImages(() -> UnixSockets.connect(socket)))
                .orElse(Images::validate);
        Publishing publishing = new Publishing(state.path(), scopes, host.ownFolders(), drafts, images);
        service = new ArtifactService(scopes, publishing, policy);
        agent = new HostAgent(platform, host, "artifact", state, service);
    }

    /** Observing this has the bean made before its channel opens, so that a fault here stops the start. */
    void prepare(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent topicsExist) {}

    void start(@Observes StartupEvent channelsAreOpen) {
        agent.beginSending();
    }

    @Incoming(CHANNEL)
    @Blocking
    CompletionStage<Void> receive(Message<List<byte[]>> decisions) {
        return agent.receive(decisions);
    }

    void stop(@Observes @Priority(Wiring.BEFORE_CHANNELS) ShutdownEvent shutdown) {
        agent.stopReading();
        service.close();
        agent.close();
        state.close();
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
