package dev.slotgate.hostagent;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Result;
import dev.slotgate.events.SignedDecision;
import dev.slotgate.events.Stage;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.hostagent.ledger.Submission;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.BrokerRetry;
import dev.slotgate.service.Meters;
import dev.slotgate.service.records.AuditEvents;
import dev.slotgate.service.records.DeadLetters;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.signing.TrustedKeys;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the records of a host's decisions topic, in order, and starts a job for each new and valid approval. When
 * {@link #accept} returns, the ledger holds all that the records need, so they may be acknowledged.
 */
public final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final String host;
    private final Codec codec;
    private final TrustedKeys keys;
    private final PolicySource policy;
    private final Ledger ledger;
    private final Service service;

    /** Approvals that have passed every check and wait for their claim, by id. */
    private final Map<String, Checked> unclaimed = new LinkedHashMap<>();

    private record Checked(Decision decision, Approved approved, Policy policy) {}

    public Intake(String host, Codec codec, TrustedKeys keys, PolicySource policy, Ledger ledger, Service service) {
        this.host = host;
        this.codec = codec;
        this.keys = keys;
        this.policy = policy;
        this.ledger = ledger;
        this.service = service;
    }

    public void accept(List<Inbound> records) {
        for (Inbound record : records) {
            BrokerRetry.untilAnswered(() -> {
                accept(record);
                return true;
            });
        }
        claimAndStart();
    }

    /** The only place where a job is made, so none exists before its claim is on disk. */
    private void claimAndStart() {
        List<Checked> batch = List.copyOf(unclaimed.values());
        unclaimed.clear();
        if (!batch.isEmpty()) {
            ledger.claim(batch.stream().map(Checked::decision).toList());
        }
        for (Checked checked : batch) {
            service.start(new Job(checked.decision(), checked.approved(), checked.policy(), policy, ledger));
        }
    }

    private void accept(Inbound record) {
        SignedDecision signed;
        Codec.Decoded<Decision> decoded;
        try {
            signed = codec.decode(SignedDecision.class, record.value());
            decoded = codec.inspect(Decision.class, Codec.bytes(signed.getPayload()));
        } catch (UndecodableException e) {
            if (service.answers(Optional.empty())) {
                ledger.outbox().addDurably(DeadLetters.of(record, Stage.HOST, String.valueOf(e.getMessage())));
            }
            return;
        }
        Decision decision = decoded.event();
        boolean ours =
                service.answers(Keyword.parse(Kind.class, decision.getRequest().getKind()));
        if (unclaimed.containsKey(decision.getRequest().getId())) {
            claimAndStart();
        }
        try {
            keys.verify(signed);
        } catch (RefusedException e) {
            if (ours) {
                refuseUnverified(record, decision, e.refusal());
            }
            return;
        }
        if (!ours) {
            noteOtherServicesId(decision);
            return;
        }
        if (!host.equals(decision.getHost())) {
            auditMisdelivered(decision);
            return;
        }
        // The ledger comes before expiry and policy: a resend must never be told that nothing ran if something did.
        switch (ledger.consult(Submission.of(decision))) {
            case UNUSED -> act(decision, decoded.unknownFields());
            case TAKEN -> refuseReusedId(decision);
            case ANSWERED -> {}
        }
    }

    private void act(Decision decision, List<String> unknownFields) {
        Reporter reporter = new Reporter(decision, ledger);
        if (decision.getVerdict() instanceof Refused refused) {
            reporter.finish(Subject.of(decision).refused(refused.getDenial(), refused.getRetryable()));
            return;
        }
        Approved approved = (Approved) decision.getVerdict();
        try {
            ApprovalChecks.requireUnderstood(unknownFields);
            ApprovalChecks.requireRemembered(decision, ledger.horizon());
            ApprovalChecks.requireUnexpired(decision, Instant.now());
            Policy agreed = ApprovalChecks.requireAgreement(decision, approved, policy.current());
            unclaimed.put(decision.getRequest().getId(), new Checked(decision, approved, agreed));
            // A cancel looks at which ids have arrived, so those that follow it must not be claimed with it.
            if (Keyword.of(Kind.class, decision.getRequest().getKind()) == Kind.CANCEL) {
                claimAndStart();
            }
        } catch (RefusedException e) {
            reporter.refuse(service.describe(decision.getRequest(), approved, e.refusal()));
        }
    }

    /** Both services of a host read the same decisions in the same order, so they agree on who had an id first. */
    private void noteOtherServicesId(Decision decision) {
        boolean retryable = decision.getVerdict() instanceof Refused refused && refused.getRetryable();
        if (!retryable && host.equals(decision.getHost())) {
            ledger.markUsedByOtherService(decision.getRequest().getId());
        }
    }

    private void refuseReusedId(Decision decision) {
        Refusal refusal = Refusal.of(
                Code.ID_REUSED,
                "the id \"" + decision.getRequest().getId() + "\" belongs to an earlier request with other fields",
                "give this request an id of its own; to get the earlier result, send that request unchanged");
        Result result = Subject.of(decision).refused(Stage.HOST, refusal).build();
        result.getDenials().forEach(Meters::denied);
        ledger.decline(
                Submission.of(decision),
                result,
                List.of(
                        Outgoing.audit(AuditEvents.denied(decision, result.getDenials())),
                        Outgoing.audit(AuditEvents.finished(decision, result, List.of()))));
    }

    /**
     * Anyone may have written this, so it uses no id up and none of its text is passed on. It is still answered: the
     * usual cause is a key that the host was never given, and then an honest sender is waiting.
     */
    private void refuseUnverified(Inbound record, Decision claimed, Refusal refusal) {
        String id = record.requestId();
        LOG.warn("Decision has no valid signature request={} position={}", Text.printable(id), record.position());
        Subject subject = new Subject(id, Digests.id(claimed.getFingerprint()), null, host, null, null, Map.of());
        Result result = subject.refused(Stage.HOST, refusal).build();
        result.getDenials().forEach(Meters::denied);
        List<Outgoing> audit =
                List.of(Outgoing.audit(AuditEvents.denied(result.getDenials().get(0))));
        Submission submission = new Submission(id, claimed.getFingerprint(), claimed.getSubmission(), record.attempt());
        if (ledger.consult(submission) == Ledger.IdStatus.ANSWERED) {
            ledger.outbox().addDurably(audit);
        } else {
            ledger.decline(submission, result, audit);
        }
    }

    /** It gets no result from here: its own host may well have run it. */
    private void auditMisdelivered(Decision decision) {
        Refusal refusal = Refusal.of(
                Code.UNKNOWN_HOST,
                "a decision for the host " + decision.getHost() + " was delivered to " + host,
                "find out who copied it: only admission-svc should be able to write this host's decisions");
        Denial denial = Denial.newBuilder(Subject.of(decision).denial(Stage.HOST, Instant.now(), refusal))
                .setHost(host)
                .build();
        Meters.denied(denial);
        ledger.outbox().addDurably(List.of(Outgoing.audit(AuditEvents.denied(denial))));
    }
}
