package dev.slotgate.hostagent.ledger;

import dev.slotgate.events.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a request, which is owed one result.
 *
 * @param fingerprint tells a resend from another request with the same id
 * @param position tells a redelivery of the same record from a resend
 * @param attempt the header that the result echoes
 */
public record Submission(
        String id,
        String fingerprint,
        String position,
        @Nullable String attempt) {

    public static Submission of(Decision decision) {
        return new Submission(
                decision.getRequest().getId(),
                decision.getFingerprint(),
                decision.getSubmission(),
                decision.getAttempt());
    }
}
