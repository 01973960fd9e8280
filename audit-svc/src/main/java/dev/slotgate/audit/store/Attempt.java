package dev.slotgate.audit.store;

import dev.slotgate.events.Approved;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decided;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.Finished;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One decision about a request, and what followed from it. Any of the three events may not have arrived. */
public record Attempt(
        @Nullable AuditEvent decided,
        @Nullable AuditEvent enforced,
        @Nullable AuditEvent finished) {
    /** The status of a request that no host has acted on yet. */
    public static final String PENDING = "PENDING";

    /** The status of a request whose grants are enforced and whose result is still to come. */
    public static final String RUNNING = "RUNNING";

    public static final Attempt NONE = new Attempt(null, null, null);

    /**
     * Takes in an event; taking it in again changes nothing. A retry under one policy has the same decision, so it
     * may bring new grants and a new result, but nothing replaces a result that used the id up.
     */
    Attempt with(AuditEvent event) {
        boolean finishes = event.getFinished() != null
                && (finished == null || (!isFinal(finished) && (isFinal(event) || isAfter(event, finished))));
        return new Attempt(
                decided == null && event.getDecided() != null ? event : decided,
                event.getEnforced() == null ? enforced : reenforced(event),
                finishes ? event : finished);
    }

    /** The newest grants, and the mode changes of every try: those of a failed one were made all the same. */
    private AuditEvent reenforced(AuditEvent event) {
        if (enforced == null) {
            return event;
        }
        AuditEvent newest = isAfter(event, enforced) ? event : enforced;
        List<ModeChange> changes = Stream.of(enforced, event)
                .flatMap(each -> enforcement(each).getChanges().stream())
                .distinct()
                .toList();
        return AuditEvent.newBuilder(newest)
                .setEnforced(Enforced.newBuilder(enforcement(newest))
                        .setChanges(changes)
                        .build())
                .build();
    }

    AttemptRank rank() {
        Result result = result().orElse(null);
        if (result == null && enforced != null) {
            return AttemptRank.USED_THE_ID;
        }
        if (result == null) {
            return verdict(Refused.class).filter(Refused::getRetryable).isPresent()
                    ? AttemptRank.RETRYABLE
                    : AttemptRank.AWAITED;
        }
        if (isReuse(result)) {
            return AttemptRank.REUSED;
        }
        if (result.getRetryable()) {
            return AttemptRank.RETRYABLE;
        }
        return host().isPresent() ? AttemptRank.USED_THE_ID : AttemptRank.UNROUTED;
    }

    public Optional<Decision> decision() {
        return Optional.ofNullable(decided).map(AuditEvent::getDecided).map(Decided::getDecision);
    }

    public Optional<String> sender() {
        return Optional.ofNullable(decided).map(AuditEvent::getDecided).map(Decided::getSender);
    }

    public Optional<Long> stdinBytes() {
        return Optional.ofNullable(decided).map(AuditEvent::getDecided).map(Decided::getStdinBytes);
    }

    /** Empty until the request ends, and again while a retry runs. */
    public Optional<Result> result() {
        return Optional.ofNullable(finished)
                .filter(end -> isFinal(end) || enforced == null || !isAfter(enforced, end))
                .map(end -> ending(end).getOutcome());
    }

    /** The result's status, or else {@link #PENDING} or {@link #RUNNING}. */
    public String status() {
        return result().map(result -> result.getStatus().name()).orElse(enforced == null ? PENDING : RUNNING);
    }

    public Optional<String> code() {
        return result().map(Result::getCode);
    }

    public List<EnforcedGrant> grants() {
        return enforced == null ? List.of() : enforcement(enforced).getGrants();
    }

    public List<ModeChange> changes() {
        return Stream.concat(
                        Stream.ofNullable(enforced).flatMap(event -> enforcement(event).getChanges().stream()),
                        result().stream().flatMap(result -> result.getChanges().stream()))
                .distinct()
                .toList();
    }

    public List<String> notFound() {
        return finished == null ? List.of() : ending(finished).getNotFound();
    }

    /** When the request was sent or, if its decision is missing, when it was first heard of. */
    public Instant time() {
        return events().findFirst().orElseThrow().getTime();
    }

    public String requestId() {
        return events().findFirst().orElseThrow().getRequestId();
    }

    public Optional<String> kind() {
        return decision().map(decision -> decision.getRequest().getKind()).or(() -> result().map(Result::getKind));
    }

    public Optional<String> within() {
        return decision().map(decision -> decision.getRequest().getWithin());
    }

    public Optional<String> host() {
        return decision().map(Decision::getHost).or(() -> result().map(Result::getHost));
    }

    /** The owner or, where a refusal left that open, the user that the request named. */
    public Optional<String> user() {
        return verdict(Approved.class)
                .map(Approved::getOwner)
                .or(() -> verdict(Refused.class)
                        .map(refused -> refused.getDenial().getUser()))
                .or(() -> result().map(Result::getUser))
                .or(() -> decision().map(decision -> decision.getRequest().getUser()));
    }

    public Optional<String> account() {
        return verdict(Approved.class)
                .map(approved -> approved.getAccount().getName())
                .or(() -> result().map(Result::getAccount));
    }

    public Map<String, String> labels() {
        return decision()
                .map(decision -> decision.getRequest().getLabels())
                .or(() -> result().map(Result::getLabels))
                .orElse(Map.of());
    }

    private <V> Optional<V> verdict(Class<V> type) {
        return decision().map(Decision::getVerdict).filter(type::isInstance).map(type::cast);
    }

    private Stream<AuditEvent> events() {
        return Stream.of(decided, enforced, finished).filter(Objects::nonNull);
    }

    private static Enforced enforcement(AuditEvent enforced) {
        return Objects.requireNonNull(enforced.getEnforced());
    }

    private static Finished ending(AuditEvent finished) {
        return Objects.requireNonNull(finished.getFinished());
    }

    private static boolean isFinal(AuditEvent finished) {
        Result result = ending(finished).getOutcome();
        return !result.getRetryable() && !isReuse(result);
    }

    private static boolean isReuse(Result result) {
        return Code.ID_REUSED.name().equals(result.getCode());
    }

    private static boolean isAfter(AuditEvent one, AuditEvent other) {
        return one.getTime().isAfter(other.getTime());
    }
}
