package dev.slotgate.schemas;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Remedy;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request that a denial or a result is about, as far as it is known. It starts both with the same fields. */
public record Subject(
        String id,
        String fingerprint,
        @Nullable String kind,
        @Nullable String host,
        @Nullable String user,
        @Nullable String account,
        Map<String, String> labels) {

    public static final int EXIT_REFUSED = 126;

    /** Long enough for any path that a request may hold, and so for a message that quotes two. */
    private static final int TEXT_LIMIT = 10_000;

    /** A request that could not be read. {@code evidence} tells it from other such records with that id. */
    public static Subject unreadable(String id, String evidence) {
        return new Subject(id, evidence, null, null, null, null, Map.of());
    }

    public static Subject of(Decision decision) {
        Request request = decision.getRequest();
        Approved approved = decision.getVerdict() instanceof Approved verdict ? verdict : null;
        return new Subject(
                request.getId(),
                decision.getFingerprint(),
                request.getKind(),
                decision.getHost(),
                approved == null ? ((Refused) decision.getVerdict()).getDenial().getUser() : approved.getOwner(),
                approved == null ? null : approved.getAccount().getName(),
                request.getLabels());
    }

    /** Starts a denial whose id depends only on this request, the stage and {@code identity}. */
    public Denial.Builder denial(Stage stage, Instant time, String identity) {
        return Denial.newBuilder()
                .setId(Digests.id(id, fingerprint, stage.name(), identity))
                .setRequestId(id)
                .setTime(time)
                .setHost(host)
                .setUser(user)
                .setAccount(account)
                .setLabels(labels)
                .setStage(stage);
    }

    public Denial denial(Stage stage, Instant time, Refusal refusal) {
        String path = refusal.path();
        String resolved = refusal.resolvedPath();
        Refusal.OtherPath other = refusal.other();
        return denial(stage, time, refusal.code() + " " + resolved)
                .setCode(refusal.code().name())
                .setMessage(Text.shorten(refusal.message(), TEXT_LIMIT))
                .setFix(Text.shorten(refusal.fix(), TEXT_LIMIT))
                .setPath(path == null ? null : Text.shorten(path, TEXT_LIMIT))
                .setResolvedPath(resolved == null ? null : Text.shorten(resolved, TEXT_LIMIT))
                .setOtherPath(other == null ? null : Text.shorten(other.written(), TEXT_LIMIT))
                .setOtherResolvedPath(
                        other == null ? null : Text.shorten(other.resolved().toString(), TEXT_LIMIT))
                .setBlockedAt(refusal.blockedAt())
                .setDestination(refusal.destination())
                .setRemedy(refusal.command() == null ? null : new Remedy(null, null, refusal.command()))
                .build();
    }

    public Result.Builder result(Status status) {
        return Result.newBuilder()
                .setId(id)
                .setKind(kind)
                .setHost(host)
                .setUser(user)
                .setAccount(account)
                .setLabels(labels)
                .setStatus(status)
                .setTime(Instant.now());
    }

    /** The result that says that nothing ran. */
    public Result.Builder refused(Denial denial, boolean retryable) {
        return result(Status.REFUSED)
                .setCode(denial.getCode())
                .setMessage(denial.getMessage())
                .setRetryable(retryable)
                .setExitCode(EXIT_REFUSED)
                .setDenials(List.of(denial));
    }

    public Result.Builder refused(Stage stage, Refusal refusal) {
        return refused(denial(stage, Instant.now(), refusal), refusal.code().retryable());
    }
}
