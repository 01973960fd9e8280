package dev.slotgate.launcher;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.terminal.LauncherSocket;
import dev.slotgate.hostagent.HostAgent;
import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.hostagent.folders.OwnFolders;
import dev.slotgate.launcher.launching.Explanations;
import dev.slotgate.launcher.launching.Launches;
import dev.slotgate.launcher.launching.SandboxHealth;
import dev.slotgate.launcher.launching.Steps;
import dev.slotgate.launcher.output.LiveOutput;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.launcher.terminals.TerminalServer;
import dev.slotgate.launcher.workspace.SlotHolders;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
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
import java.nio.file.Path;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** The Kafka edge, which also puts the launcher together and takes it apart. */
@Singleton
public final class DecisionChannel {

    private final PolicySource policy;
    private final StateFolder state;
    private final Sandbox sandbox;
    private final SandboxHealth sandboxHealth;
    private final LiveOutput liveOutput;
    private final TerminalServer terminals;
    private final Launcher launcher;
    private final HostAgent agent;

    DecisionChannel(Config config, Bus bus, Codec codec, Publisher publisher, TopicKeeper topics, PolicySource policy)
            throws IOException {
        HostSettings settings = HostSettings.of(config, "launcher");
        this.policy = policy;
        state = StateFolder.lock(settings.state());
        sandbox = Sandbox.resident(state.path());
        sandboxHealth = new SandboxHealth(sandbox);
        liveOutput = new LiveOutput(
                publisher,
                config.getOptionalValue("slotgate.launcher.broker-folder", String.class)
                        .map(Path::of));
        Steps steps = new Steps(OwnFolders.of(config, settings));
        RunningLaunches running = new RunningLaunches();
        terminals = new TerminalServer(new LauncherSocket(state.path()), settings.host(), running);
        launcher = new Launcher(
                LauncherSettings.of(config),
                policy,
                new SlotHolders(state.path().resolve(SlotHolders.FOLDER)),
                sandboxHealth,
                new Launches(sandbox, sandboxHealth, liveOutput, steps, running),
                new Explanations(sandbox, steps));
        agent = new HostAgent(new HostAgent.Platform(bus, codec, publisher, topics, policy), settings, state, launcher);
    }

    void start(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent topicsExist) {
        agent.beginReading();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        agent.stopReading();
        launcher.close();
        sandbox.close();
        terminals.close();
        liveOutput.close();
        agent.close();
        state.close();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck sandboxHealth() {
        return () -> Health.of("launcher sandbox", sandboxHealth.fault().map(Refusal::message));
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck feedHealth() {
        return () -> Health.of("launcher decisions", agent.death());
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ledgerHealth() {
        return () -> Health.of("launcher ledger", agent.fault());
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck policyHealth() {
        return () -> Policies.health("launcher policy", policy.current());
    }
}
