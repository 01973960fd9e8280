package dev.slotgate.standalone;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.UnprivilegedProcess;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.policy.Policy;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Ports;
import dev.slotgate.standalone.state.InstanceFolder;
import dev.slotgate.standalone.warmup.Rehearsal;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The services as one Quarkus application, of which a JVM has at most one. Their settings are system properties,
 * which outrank the environment and, unlike arguments, are not visible to other processes.
 */
final class Services {
    private static final AtomicReference<Services> RUNNING = new AtomicReference<>();

    interface Announcement {
        void make() throws IOException;
    }

    private final Runnable provideTopics;
    private final boolean warmsUp;
    private final CompletableFuture<Void> loaded;
    private Announcement ready = () -> {};

    private Services(Runnable provideTopics, Path scratch, boolean warmsUp) {
        this.warmsUp = warmsUp;
        this.provideTopics = provideTopics;
        this.loaded = CompletableFuture.runAsync(
                () -> {
                    load();
                    if (warmsUp) {
                        Rehearsal.run(scratch);
                    }
                },
                task -> new Thread(task, "load-services").start());
    }

    /** Makes the keys and settings, and begins to load the application while the caller starts the broker. */
    static Services configure(
            InstanceFolder state, Endpoint broker, Policy policy, Path policyFile, int httpPort, boolean warmsUp)
            throws IOException {
        SigningKey.loadOrCreate(state.signingKey()).trustIn(state.trustedKeys());
        broker.clientSettings().forEach((name, value) -> set("kafka." + name, value));
        set("slotgate.host", host(policy.hosts()));
        set("slotgate.admission.instance", "standalone");
        set("slotgate.admission.signing-key", state.signingKey());
        set("slotgate.trusted-keys", state.trustedKeys());
        set("slotgate.launcher.state", state.launcher());
        set("slotgate.launcher.broker-folder", state.broker());
        set("slotgate.artifact.state", state.artifact());
        set("slotgate.egress.folder", UnprivilegedProcess.egressFolder(state.unprivileged()));
        set("slotgate.images-socket", UnprivilegedProcess.imagesSocket(state.unprivileged()));
        set("slotgate.audit.state", state.audit());
        set("slotgate.audit.token-file", state.token());
        set("slotgate.gateway.tokens", new SlotgateHome(state.folder()).gatewayTokens());
        set("slotgate.hidden", hidden(state.folder()));
        set("quarkus.http.host", Ports.LOOPBACK);
        set("slotgate.policy", policyFile);
        set("quarkus.http.port", httpPort);
        // Libraries unpack files that a killed process would leave behind. This folder is emptied at each start.
        set("java.io.tmpdir", state.scratch());
        set("org.sqlite.tmpdir", state.scratch());
        // Quarkus obeys .env and config/ in the working folder, which may be anybody's.
        set("user.dir", state.folder());
        return new Services(
                () -> OwnTopics.provide(new Bus(broker.clientSettings()), state.broker(), host(policy.hosts())),
                state.scratch(),
                warmsUp);
    }

    /** The one host that this instance serves. */
    static String host(List<String> hosts) {
        return hosts.contains(Policy.LOCAL_HOST) ? Policy.LOCAL_HOST : hosts.get(0);
    }

    /** The folder that no step may see, as a list setting. */
    static String hidden(Path state) {
        return state.toString().replace("\\", "\\\\").replace(",", "\\,");
    }

    /** Serves until the process is told to stop. The announcement is made once a request would be served. */
    void run(Announcement announcement) {
        ready = announcement;
        provideTopics.run();
        loaded.join();
        RUNNING.set(this);
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Quarkus.run(Application.class, (code, cause) -> {
            if (cause != null) {
                failure.set(cause);
            } else if (code == 1) {
                failure.set(new Fault("one of them has died; the log above says why"));
            }
        });
        Throwable cause = failure.get();
        if (cause != null) {
            throw new Fault("the services failed", cause);
        }
    }

    static boolean haveBegun() {
        return RUNNING.get() != null;
    }

    static Services current() {
        return Optional.ofNullable(RUNNING.get()).orElseThrow(() -> new Fault("start this with 'slotgate up'"));
    }

    boolean warmsUp() {
        return warmsUp;
    }

    void announce() throws IOException {
        ready.make();
    }

    /** Runs Quarkus's static initialisation, which needs no broker. */
    private static void load() {
        try {
            Class.forName("io.quarkus.runner.ApplicationImpl", true, Services.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new Fault("this is not the packaged application", e);
        }
    }

    private static void set(String name, Object value) {
        System.setProperty(name, value.toString());
    }
}
