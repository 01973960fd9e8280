package dev.slotgate.hostagent;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Request;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Subject;
import java.time.Instant;

/** An approval that has passed every check and whose claim on its id is on disk. Only this package can make one. */
public final class Job {
    private final Decision decision;
    private final Approved approved;
    private final Policy policy;
    private final PolicySource policies;
    private final Ledger ledger;
    private final Reporter reporter;

    Job(Decision decision, Approved approved, Policy policy, PolicySource policies, Ledger ledger) {
        this.policies = policies;
        this.ledger = ledger;
        this.decision = decision;
        this.approved = approved;
        this.policy = policy;
        this.reporter = new Reporter(decision, ledger);
    }

    public String id() {
        return request().getId();
    }

    public Kind kind() {
        return Keyword.of(Kind.class, request().getKind());
    }

    public Request request() {
        return decision.getRequest();
    }

    public Approved approved() {
        return approved;
    }

    /** The host's policy, as it was when it agreed with the approval. */
    public Policy policy() {
        return policy;
    }

    public Subject subject() {
        return Subject.of(decision);
    }

    public Reporter report() {
        return reporter;
    }

    public boolean isExpired() {
        return Instant.now().isAfter(decision.getExpiresAt());
    }

    /** For a job that has waited since it was claimed: it may have expired, or the policy may have turned against it. */
    public void requireStillValid() throws RefusedException {
        ApprovalChecks.requireUnexpired(decision, Instant.now());
        PolicyState now = policies.current();
        if (!(now instanceof PolicyState.Loaded loaded && loaded.policy().hash().equals(policy.hash()))) {
            ApprovalChecks.requireAgreement(decision, approved, now);
        }
    }

    /** Cancels this owner's launch before it has arrived. False if the id has arrived already, whoever's it is. */
    public boolean cancelOnItsWay(String target) {
        return ledger.cancelAhead(target, approved.getOwner());
    }

    /** Whether this host has given another request its result. */
    public boolean knowsEndOf(String id) {
        return ledger.isFinished(id);
    }

    public boolean wasCancelledOnItsWay() {
        return ledger.isCancelledAhead(id(), approved.getOwner());
    }
}
