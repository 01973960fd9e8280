package dev.slotgate.standalone.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.admission.Admission;
import dev.slotgate.audit.store.AuditStore;
import dev.slotgate.audit.store.Position;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Request;
import dev.slotgate.hostagent.Intake;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.hostagent.ledger.Outbox;
import dev.slotgate.hostagent.scheduling.Capacity;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.launcher.JobRunner;
import dev.slotgate.launcher.Launcher;
import dev.slotgate.launcher.live.OutputPublisher;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.sandbox.EgressService;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.helper.ScratchFolder;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.service.signing.TrustedKeys;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/**
 * Takes launches of {@code true} from admission to the audit store, with no broker. It has a policy, a key, a ledger and a
 * store of its own in a scratch folder, so the instance's own show no trace of it.
 */
public final class Rehearsal {
    private static final int LAUNCHES = 40;
    private static final String USER = "rehearsal";
    private static final long NOBODY = 65534;
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private final Codec codec = new Codec(SchemaSource.NONE);
    private final Path folder;
    private final PolicyState policy;
    private final Admission admission;

    private Rehearsal(Path folder) throws IOException, PolicyException {
        this.folder = folder;
        policy = new PolicyState.Loaded(policyIn(folder));
        SigningKey key = SigningKey.loadOrCreate(folder.resolve("signing.pem"));
        key.trustIn(Files.createDirectory(folder.resolve("trusted")));
        admission = new Admission(codec, () -> key, List.of());
    }

    /** Must end before the services start, since it silences their logs and resets their metrics. */
    public static void run(Path scratch) {
        MeterRegistry unread = new SimpleMeterRegistry();
        Metrics.addRegistry(unread);
        Logger logs = Logger.getLogger("dev.slotgate");
        logs.setLevel(Level.OFF);
        try (ScratchFolder own = new ScratchFolder(Files.createTempDirectory(scratch.toRealPath(), "rehearsal"))) {
            new Rehearsal(own.folder()).launchAll();
        } catch (IOException | PolicyException | UndecodableException | RuntimeException e) {
            // Whatever is wrong with the host, the services meet it too, and they say what to do about it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            logs.setLevel(null);
            Metrics.removeRegistry(unread);
            Metrics.globalRegistry.clear();
        }
    }

    /** Under root, launches run as a slot, which takes a path of its own. */
    private static Policy policyIn(Path folder) throws IOException, PolicyException {
        UnixAccount self = Credentials.process();
        boolean root = self.uid() == 0;
        long uid = root ? NOBODY - 1 : self.uid();
        long gid = root ? NOBODY - 1 : self.gid();
        for (String name : List.of("work", "homes")) {
            Path made = Files.createDirectory(folder.resolve(name));
            Files.setAttribute(made, "unix:mode", 0755);
            Files.setAttribute(made, "unix:uid", (int) uid);
            Files.setAttribute(made, "unix:gid", (int) gid);
        }
        String text = """
                workspace: '%1$s/work'
                slotRoot: '%1$s/homes'
                service: {uid: %2$d, gid: %3$d}
                sharedGid: %3$d
                appAccount: allow
                """.formatted(folder.toString().replace("'", "''"), uid, gid);
        String slot = root ? "slots: {slot: {user: %s, uid: %d, gid: %<d}}".formatted(USER, NOBODY) : "";
        return PolicyFile.parse(folder.resolve("policy.yaml"), (text + slot).getBytes(UTF_8));
    }

    private void launchAll() throws IOException, UndecodableException, InterruptedException {
        Capacity one = new Capacity(1, 1);
        try (Sandbox sandbox = Sandbox.in(folder, StepCgroups.NONE);
                Ledger ledger = new Ledger(folder.resolve("ledger.db"), Clock.systemUTC());
                AuditStore store = new AuditStore(folder);
                OutputPublisher output = new OutputPublisher(record -> CompletableFuture.allOf(), Optional.empty());
                Launcher launcher = new Launcher(
                        one,
                        one,
                        Duration.ZERO,
                        () -> policy,
                        new JobRunner(
                                folder,
                                sandbox,
                                OwnFolders.of(List.of()),
                                new EgressService(Optional.empty(), () -> policy),
                                output,
                                new RunningLaunches()))) {
            TrustedKeys keys = new TrustedKeys(folder.resolve("trusted"));
            Intake intake = new Intake(Policy.LOCAL_HOST, codec, keys, () -> policy, ledger, launcher);
            long began = System.nanoTime();
            for (int i = 0; i < LAUNCHES && System.nanoTime() - began < LONGEST.toNanos(); i++) {
                List<Outgoing> records = new ArrayList<>(admission
                        .answer(arrived(request(i), i), policy, Optional.empty())
                        .records());
                intake.accept(List.of(arrived(records.remove(records.size() - 1), i)));
                records.addAll(upToResult(ledger.outbox()));
                store.append(auditEvents(records), Position.NOWHERE);
            }
        }
    }

    private Outgoing request(int number) {
        Request request = Request.newBuilder()
                .setId("rehearsal-" + number)
                .setKind(Kind.LAUNCH.word())
                .setUser(USER)
                .setCommand(List.of("true"))
                .setOutputDir("steps/out-" + number)
                .build();
        return Outgoing.of(Topic.REQUESTS, request.getId(), request);
    }

    private static List<Outgoing> upToResult(Outbox outbox) throws InterruptedException {
        List<Outbox.Queued> queued = outbox.peek();
        while (queued.stream().noneMatch(each -> each.record().topic().equals(Topic.RESULTS.name()))) {
            outbox.awaitNews();
            queued = outbox.peek();
        }
        outbox.remove(queued.get(queued.size() - 1));
        return queued.stream().map(Outbox.Queued::record).toList();
    }

    private List<AuditEvent> auditEvents(List<Outgoing> records) throws UndecodableException {
        List<AuditEvent> events = new ArrayList<>();
        for (Outgoing record : records) {
            if (record.topic().equals(Topic.AUDIT.name())) {
                events.add(codec.decode(AuditEvent.class, record.value()));
            }
        }
        return events;
    }

    private static Inbound arrived(Outgoing record, long offset) {
        return Inbound.of(new ConsumerRecord<>(
                record.topic(),
                0,
                offset,
                System.currentTimeMillis(),
                TimestampType.LOG_APPEND_TIME,
                0,
                0,
                record.key(),
                requireNonNull(record.value()),
                new RecordHeaders(),
                Optional.empty()));
    }
}
