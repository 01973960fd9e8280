package dev.slotgate.launcher;

import dev.slotgate.hostagent.HostAgent;
import dev.slotgate.hostagent.HostSettings;
import dev.slotgate.launcher.live.OutputPublisher;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.launcher.terminals.TerminalServer;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.sandbox.EgressService;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.service.Health;
import dev.slotgate.service.Policies;
import dev.slotgate.service.StateFolder;
import dev.slotgate.service.Wiring;
import dev.slotgate.terminal.LauncherSocket;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** The Kafka edge, which also puts the launcher together and takes it apart. */
@Singleton
public final class LauncherChannel {
    private static final String CHANNEL = "launcher-decisions";

    private final PolicySource policy;
    private final StateFolder state;
    private final Sandbox sandbox;
    private final SandboxHealth sandboxHealth;
    private final OutputPublisher liveOutput;
    private final TerminalServer terminals;
    private final Launcher launcher;
    private final HostAgent agent;

    LauncherChannel(HostSettings host, LauncherSettings settings, HostAgent.Platform platform) throws IOException {
        policy = platform.policy();
        state = StateFolder.lock(host.launcherState()
                .orElseThrow(
                        () -> new IllegalArgumentException("set SLOTGATE_LAUNCHER_STATE to the service's own folder")));
        sandbox = Sandbox.in(state.path(), StepCgroups.claim(settings.reservedMemory()));
        liveOutput = new OutputPublisher(platform.publisher()::send, settings.brokerFolder());
        RunningLaunches running = new RunningLaunches();
        terminals = new TerminalServer(new LauncherSocket(state.path()), host.host(), running);
        JobRunner runner = new JobRunner(
                state.path(),
                sandbox,
                host.ownFolders(),
                new EgressService(host.egressFolder(), policy),
                liveOutput,
                running);
        sandboxHealth = runner.health();
        launcher = new Launcher(settings.running(), settings.queued(), settings.drain(), policy, runner);
        agent = new HostAgent(platform, host, "launcher", state, launcher);
        host.egressFolder().map(EgressWatch::new).ifPresent(watch -> agent.alsoSpeakFor("egress", watch::describe));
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
