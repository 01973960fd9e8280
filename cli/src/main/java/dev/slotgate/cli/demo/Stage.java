package dev.slotgate.cli.demo;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.audit.AuditClient;
import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.cli.demo.IncidentVerdict.Check;
import dev.slotgate.cli.demo.IncidentVerdict.Outcome;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Where one incident is played. Whatever it sends, fetches or checks through this is also shown. */
final class Stage {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(20);

    /** A claim about the host. One whose files cannot be read does not hold. */
    interface Evidence {
        boolean holds() throws IOException;
    }

    private final Site site;
    private final SlotgateHome home;
    private final Connection connection;
    private final Narrator narrator;
    private final List<Result> results = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();

    Stage(Site site, SlotgateHome home, Connection connection, Narrator narrator) {
        this.site = site;
        this.home = home;
        this.connection = connection;
        this.narrator = narrator;
    }

    static Request.Builder request(Kind kind, String id) {
        return Request.newBuilder().setKind(kind.word()).setId(id);
    }

    static Request.Builder shell(String id, String script) {
        return request(Kind.LAUNCH, id).setCommand(List.of("sh", "-c", script));
    }

    static Stream<Denial> denials(AuditRecord record, Code code) {
        return record.denials().stream().filter(denial -> denial.getCode().equals(code.name()));
    }

    /** Returns false if the time runs out first. */
    static boolean eventually(BooleanSupplier condition) {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - began > TIMEOUT.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    IncidentVerdict play(Incident incident) {
        if (incident.needsRoot() && !site.hasRoot()) {
            narrator.say("skipped", "This one needs root, to act as a slot.");
            return new IncidentVerdict(incident.title(), Outcome.NEEDS_ROOT, List.of(), List.of());
        }
        if (incident.needsCurl() && !Files.isExecutable(Path.of("/usr/bin/curl"))) {
            narrator.say("skipped", "This one needs curl.");
            return new IncidentVerdict(incident.title(), Outcome.NEEDS_CURL, List.of(), List.of());
        }
        try {
            incident.play(this, site);
        } catch (IOException e) {
            check("it was played to its end: " + Fault.describe(e), () -> false);
        }
        boolean right = checks.stream().allMatch(Check::holds);
        if (!right) {
            results.forEach(narrator::details);
        }
        List<String> ids = results.stream().map(Result::getId).toList();
        return new IncidentVerdict(incident.title(), right ? Outcome.RIGHT : Outcome.WRONG, ids, checks);
    }

    Result send(Request.Builder request) {
        return await(request.getId(), start(request));
    }

    CompletableFuture<Result> start(Request.Builder draft) {
        Request request = draft.build();
        narrator.request(request);
        CompletableFuture<Result> result = connection.client().send(request);
        Fault overdue = new Fault("no service answered in " + TIMEOUT.toSeconds() + " s");
        CompletableFuture.delayedExecutor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> result.completeExceptionally(overdue));
        return result;
    }

    Result await(String id, CompletableFuture<Result> pending) {
        Result result = connection.await(id, pending);
        results.add(result);
        narrator.outcome(result);
        return result;
    }

    /** Fetches the request's record from audit-svc, which may be a moment behind the result. */
    AuditRecord audit(Result result) {
        AuditClient audit = AuditClient.of(home, new PrintWriter(Writer.nullWriter()));
        String id = result.getId();
        AuditRecord record = (eventually(() -> audit.finished(id).isPresent())
                        ? audit.finished(id)
                        : Optional.<AuditRecord>empty())
                .orElseThrow(() -> new Fault("audit-svc has no record of how " + id + " ended"));
        narrator.audit(record);
        return record;
    }

    ArtifactSubscription relay(ArtifactSubscription.Listener listener) {
        return ArtifactSubscription.open(new Instance(home).bus(), "demo-relay", listener);
    }

    /** Tells what happens between two requests. */
    void meanwhile(String event) {
        narrator.say("meanwhile", event);
    }

    void check(String claim, Evidence evidence) {
        Check check;
        try {
            check = new Check(claim, evidence.holds());
        } catch (IOException e) {
            check = new Check(claim + " (" + Fault.describe(e) + ")", false);
        }
        narrator.check(check);
        checks.add(check);
    }
}
