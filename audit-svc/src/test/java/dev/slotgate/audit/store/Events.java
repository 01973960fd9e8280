package dev.slotgate.audit.store;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Subject;
import dev.slotgate.service.records.AuditEvents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Events as the services make them, at whole seconds after {@link #START}. */
final class Events {
    static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    static final Position SOMEWHERE = new Position("topic", Map.of(0, 1L));
    static final DenialFilter ANY_DENIAL =
            new DenialFilter(null, null, null, null, List.of(), null, null, null, null, true);
    static final RequestFilter ANY_REQUEST = new RequestFilter(List.of(), null, null, null, null, null, null, null);

    private Events() {}

    static Instant at(int second) {
        return START.plusSeconds(second);
    }

    static Denial.Builder denial(String request, String path, int second) {
        return new Subject(request, "fields", "launch", "local", "alice", "slot08", Map.of())
                .denial(Stage.RUNTIME, at(second), path)
                .setCode("NO_GRANT")
                .setMessage("denied")
                .setFix("grant it")
                .setPath(path)
                .setResolvedPath(path);
    }

    static AuditEvent denied(Denial.Builder denial) {
        return AuditEvents.denied(denial.build());
    }

    static Decision approval(String request, String decisionId, int second) {
        return approval(request, decisionId, second, "alice", Map.of());
    }

    static Decision approval(String request, String decisionId, int second, String user, Map<String, String> labels) {
        return Decision.newBuilder()
                .setId(decisionId)
                .setSubmission("at " + second)
                .setRequest(Request.newBuilder()
                        .setKind("launch")
                        .setId(request)
                        .setLabels(labels)
                        .build())
                .setFingerprint(decisionId)
                .setHost("local")
                .setRequestedAt(at(second))
                .setExpiresAt(at(second + 600))
                .setVerdict(Approved.newBuilder()
                        .setOwner(user)
                        .setAccount(new Account("slot08", 61008L, 61008L, List.of()))
                        .build())
                .build();
    }

    static Decision refusal(String request, Code code, int second) {
        Denial denial =
                denial(request, code.name(), second).setCode(code.name()).build();
        return Decision.newBuilder(approval(request, code.name(), second))
                .setHost(code == Code.UNKNOWN_HOST ? null : "local")
                .setVerdict(new Refused(denial, code.retryable()))
                .build();
    }

    static AuditEvent decided(Decision decision) {
        return AuditEvents.decided(decision, 0, null);
    }

    static AuditEvent enforced(Decision decision, int second, ModeChange... changes) {
        Enforced enforced = new Enforced(List.of(new EnforcedGrant("/ws/out", "write")), List.of(changes));
        return AuditEvent.newBuilder(AuditEvents.enforced(decision, enforced))
                .setTime(at(second))
                .build();
    }

    static AuditEvent succeeded(Decision decision, int second) {
        return AuditEvents.finished(
                decision,
                Subject.of(decision)
                        .result(Status.SUCCEEDED)
                        .setTime(at(second))
                        .build(),
                List.of("/ws/absent"));
    }

    static AuditEvent refused(Decision decision, Code code, int second) {
        return AuditEvents.finished(
                decision,
                Subject.of(decision)
                        .result(Status.REFUSED)
                        .setCode(code.name())
                        .setRetryable(code.retryable())
                        .setTime(at(second))
                        .build(),
                List.of());
    }

    /** Every page of a search, with the cursor passed as a client would. */
    static <T> List<T> allPages(int limit, boolean descending, Function<Paging, Page<T>> search) {
        List<T> all = new ArrayList<>();
        Cursor cursor = null;
        do {
            Page<T> page = search.apply(new Paging(limit, cursor, descending));
            all.addAll(page.items());
            cursor = page.next() == null ? null : Cursor.parse(page.next().token());
        } while (cursor != null);
        return all;
    }
}
