package dev.slotgate.audit.console;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Remedy;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.RequestFacts;
import dev.slotgate.schemas.Suggestion;
import java.util.List;
import java.util.Set;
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
        boolean hasMoreDenials,
        List<Attempt> commands) {

    public record Explained(Denial denial, List<DrawnPath> paths) {
        /** The remedy alone, or null if there is none. */
        public @Nullable String toCopy() {
            Remedy remedy = denial.getRemedy();
            return remedy == null ? null : remedy.getCommand() == null ? remedy.getValue() : remedy.getCommand();
        }
    }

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
                        .map(denial -> new Explained(denial, DrawnPath.of(denial, attempt.grants())))
                        .toList(),
                trace.denials().next() != null,
                trace.commandsOldestFirst());
    }

    public List<String> labels() {
        return Wording.labelPairs(attempt);
    }

    public boolean hasOnlyDenials() {
        return attempt.equals(Attempt.NONE);
    }

    /** The labels and the target are shown apart, as links. */
    public List<RequestFacts.Fact> facts() {
        return request == null
                ? List.of()
                : RequestFacts.of(request, attempt.stdinBytes().orElse(0L)).stream()
                        .filter(fact -> !Set.of("labels", "target", "within", "command", "limits")
                                .contains(fact.name()))
                        .toList();
    }

    public List<String> suggestion() {
        return Suggestion.of(denials.stream().map(Explained::denial).toList()).lines();
    }

    /** Those of the request, and those that the policy added. */
    public String limits() {
        Limits added = decision != null && decision.getVerdict() instanceof Approved approved
                ? approved.getPolicyLimits()
                : null;
        return Limit.spell(Limit.merge(request == null ? null : request.getLimits(), added));
    }

    public Address allCommands() {
        return Address.of("/requests").with("within", id);
    }
}
