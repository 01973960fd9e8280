package dev.slotgate.service.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decided;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.Finished;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Requests;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes the events of the audit trail. This is the one place that decides what they may hold of a step's content, and
 * that gives them ids under which a repeat is recognised.
 */
public final class AuditEvents {
    private static final int STDERR_TAIL_BYTES = 4096;

    private AuditEvents() {}

    public static AuditEvent decided(Decision decision, long stdinBytes, @Nullable String sender) {
        return event(decision, sender == null ? "decided" : "decided for " + sender)
                .setTime(decision.getRequestedAt())
                .setDecided(new Decided(Requests.redacted(decision), stdinBytes, sender))
                .setDenials(decision.getVerdict() instanceof Refused refused ? List.of(refused.getDenial()) : List.of())
                .build();
    }

    public static AuditEvent enforced(Decision decision, Enforced enforced) {
        return event(decision, "enforced").setEnforced(enforced).build();
    }

    /** Each visit is an event of its own, however like the last. */
    public static AuditEvent attached(Decision decision, Attached attached) {
        return event(decision, "attached " + UUID.randomUUID())
                .setAttached(attached)
                .build();
    }

    /** A denial that follows from no decision that could be trusted. */
    public static AuditEvent denied(Denial denial) {
        return AuditEvent.newBuilder()
                .setId(denial.getId())
                .setRequestId(denial.getRequestId())
                .setTime(denial.getTime())
                .setDenials(List.of(denial))
                .build();
    }

    public static AuditEvent denied(Decision decision, List<Denial> denials) {
        String counts = Digests.id(denials.stream()
                .map(denial -> denial.getId() + denial.getCount())
                .toArray(String[]::new));
        return event(decision, counts).setDenials(denials).build();
    }

    public static AuditEvent finished(Decision decision, Result result, List<String> notFound) {
        Result outcome = Result.newBuilder(result)
                .setStdout("")
                .setStderr(lastBytes(result.getStderr()))
                .setOutputs(result.getOutputs().stream()
                        .map(file -> OutputFile.newBuilder(file).setText(null).build())
                        .toList())
                .setDenials(List.of())
                .build();
        return event(decision, "finished " + result.getCode())
                .setTime(result.getTime())
                .setFinished(new Finished(outcome, notFound))
                .build();
    }

    private static AuditEvent.Builder event(Decision decision, String fact) {
        return AuditEvent.newBuilder()
                .setId(Digests.id(decision.getId(), fact))
                .setRequestId(decision.getRequest().getId())
                .setDecisionId(decision.getId())
                .setTime(Instant.now());
    }

    private static String lastBytes(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        int start = Math.max(0, bytes.length - STDERR_TAIL_BYTES);
        while (start < bytes.length && (bytes[start] & 0xC0) == 0x80) {
            start++;
        }
        return new String(Arrays.copyOfRange(bytes, start, bytes.length), UTF_8);
    }
}
