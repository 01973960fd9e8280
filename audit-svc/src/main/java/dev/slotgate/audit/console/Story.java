package dev.slotgate.audit.console;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Limit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one request's page shows. A request may lack its decision or its result, or have nothing but a denial. */
public record Story(
        String id,
        Attempt attempt,
        @Nullable Decision decision,
        @Nullable Request request,
        @Nullable Result result,
        List<Milestone> timeline,
        List<GrantRow> grants,
        List<Explained> denials,
        boolean hasMoreDenials) {

    public record Explained(Denial denial, List<DrawnPath> paths, FixToCopy remedy) {}

    static Story of(Trace trace) {
        Attempt attempt = trace.attempt();
        return new Story(
                trace.requestId(),
                attempt,
                attempt.decision().orElse(null),
                attempt.decision().map(Decision::getRequest).orElse(null),
                attempt.result().orElse(null),
                Milestone.of(trace),
                GrantRow.of(attempt),
                trace.denials().items().stream()
                        .map(denial -> new Explained(
                                denial, DrawnPath.of(denial, attempt.grants()), FixToCopy.of(denial.getFix())))
                        .toList(),
                trace.denials().next() != null);
    }

    public List<String> labels() {
        return attempt.labels().entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .sorted()
                .toList();
    }

    public boolean hasOnlyDenials() {
        return attempt.equals(Attempt.NONE);
    }

    /** Those of the request, and those that the policy added. */
    public String limits() {
        Limits added = decision != null && decision.getVerdict() instanceof Approved approved
                ? approved.getPolicyLimits()
                : null;
        return Limit.spell(Limit.merge(request == null ? null : request.getLimits(), added));
    }
}
