package dev.slotgate.hostagent;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.service.Policies;
import java.time.Instant;
import java.util.List;

/** What an approval with a good signature and an unused id must still pass. */
final class ApprovalChecks {
    private ApprovalChecks() {}

    static void requireUnderstood(List<String> unknownFields) throws RefusedException {
        if (!unknownFields.isEmpty()) {
            throw Refusal.of(
                            Code.UNSUPPORTED,
                            "the approval sets " + String.join(", ", unknownFields)
                                    + ", which this host cannot enforce",
                            "upgrade the host's services to admission-svc's version")
                    .exception();
        }
    }

    static void requireRemembered(Decision decision, Instant horizon) throws RefusedException {
        if (decision.getRequestedAt().isBefore(horizon)) {
            throw Refusal.of(
                            Code.EXPIRED,
                            "the request was sent at " + decision.getRequestedAt()
                                    + ", but this host's ledger starts at " + horizon
                                    + " and cannot tell whether it ran before then",
                            "check whether it ran (slotgate audit trace), and if not send it under a new id")
                    .exception();
        }
    }

    static void requireUnexpired(Decision decision, Instant now) throws RefusedException {
        if (now.isAfter(decision.getExpiresAt())) {
            throw Refusal.of(
                            Code.EXPIRED,
                            "the request was sent at " + decision.getRequestedAt() + " and expired at "
                                    + decision.getExpiresAt() + ", before it could start",
                            "send it under a new id; if hosts often fall this far behind, raise requestTtlSeconds")
                    .exception();
        }
    }

    /**
     * Decides the request again under the host's own policy. Comparing verdicts and not hashes lets unaffected work go
     * on while a change rolls out, and means that even admission's key cannot name an account that the host would not.
     */
    static Policy requireAgreement(Decision decision, Approved approved, PolicyState state) throws RefusedException {
        Policy policy = Policies.require(state);
        Verdict own = Rules.decide(decision.getRequest(), policy);
        if (!policy.hosts().contains(decision.getHost()) || !own.equals(new Verdict.Allow(approved))) {
            throw Refusal.of(
                            Code.POLICY_MISMATCH,
                            "admission approved this under policy " + decision.getPolicyHash()
                                    + ", but the host's policy " + policy.hash() + " decides otherwise"
                                    + (own instanceof Verdict.Refuse refuse
                                            ? ": " + refuse.refusal().message()
                                            : ""),
                            "give admission-svc and the host the same policy file, then send the request again")
                    .exception();
        }
        return policy;
    }
}
