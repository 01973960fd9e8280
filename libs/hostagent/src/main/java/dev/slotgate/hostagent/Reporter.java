package dev.slotgate.hostagent;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Attached;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.ledger.Ledger;
import dev.slotgate.hostagent.ledger.Submission;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.service.Meters;
import dev.slotgate.service.records.AuditEvents;
import dev.slotgate.service.records.Outgoing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the audit trail and the sender what becomes of one request, through the ledger's outbox. Changes and notices
 * are gathered as they occur, so that the result has them however the request ends.
 */
public final class Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);

    private final Decision decision;
    private final Ledger ledger;
    private final List<ModeChange> changes = new ArrayList<>();
    private final List<Notice> notices = new ArrayList<>();
    private final List<Outgoing> withResult = new ArrayList<>();
    private final Set<String> counted = new HashSet<>();
    private List<String> notFound = List.of();
    private boolean finished;

    Reporter(Decision decision, Ledger ledger) {
        this.decision = decision;
        this.ledger = ledger;
        if (decision.getVerdict() instanceof Approved approved) {
            notices.addAll(approved.getNotices());
        }
    }

    public synchronized void changed(ModeChange change) {
        changes.add(change);
    }

    public synchronized void notice(List<Notice> more) {
        notices.addAll(more);
    }

    public synchronized void notFound(List<String> paths) {
        notFound = List.copyOf(paths);
    }

    /** Adds a record that is sent if and only if the result is. */
    public synchronized void announce(Outgoing record) {
        withResult.add(record);
    }

    /** Audits the grants as they are about to be enforced, and the changes so far. */
    public synchronized void enforcing(List<EnforcedGrant> grants) {
        Enforced enforced = Trimming.fit(new Enforced(grants, List.copyOf(changes)));
        ledger.outbox().add(List.of(Outgoing.audit(AuditEvents.enforced(decision, enforced))));
    }

    /** Audits denials that a running step has met. */
    public void denied(List<Denial> denials) {
        ledger.outbox().add(audit(denials));
    }

    /** Audits that a local account is about to reach the step's terminal. */
    public void attached(String action, String peer) {
        ledger.outbox().add(List.of(Outgoing.audit(AuditEvents.attached(decision, new Attached(action, peer)))));
    }

    public void refuse(Refusal refusal) {
        finish(Subject.of(decision).refused(Stage.HOST, refusal));
    }

    /** Ends a request whose outcome nobody saw. It may have run, so it is never run again. */
    public void interrupted(String why) {
        finish(Subject.of(decision)
                .result(Status.INTERRUPTED)
                .setCode(Code.INTERRUPTED.name())
                .setMessage(why + "; it may have run in part or in full, and is not run again"));
    }

    /** Issues the result, and audits the host's own denials in it. Only the first call counts. */
    public synchronized void finish(Result.Builder outcome) {
        if (finished) {
            return;
        }
        Result result = Trimming.fit(outcome.setChanges(List.copyOf(changes))
                .setNotices(List.copyOf(notices))
                .build());
        List<Outgoing> records = new ArrayList<>(audit(result.getDenials().stream()
                .filter(denial -> denial.getStage() == Stage.HOST)
                .toList()));
        records.add(Outgoing.audit(AuditEvents.finished(decision, result, Trimming.fitPaths(notFound))));
        records.addAll(withResult);
        ledger.finish(Submission.of(decision), result, records);
        finished = true;
        Meters.finished(decision, result);
        LOG.info(
                "Request finished request={} kind={} account={} status={} code={}",
                Text.printable(result.getId()),
                Text.printable(String.valueOf(result.getKind())),
                result.getAccount(),
                result.getStatus(),
                result.getCode());
    }

    private synchronized List<Outgoing> audit(List<Denial> denials) {
        denials.stream().filter(denial -> counted.add(denial.getId())).forEach(Meters::denied);
        return Trimming.batches(denials).stream()
                .map(batch -> Outgoing.audit(AuditEvents.denied(decision, batch)))
                .toList();
    }
}
