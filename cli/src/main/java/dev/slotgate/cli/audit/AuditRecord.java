package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.EventJson;
import java.util.List;
import java.util.Optional;

/** What audit-svc holds of a request that has ended. */
public record AuditRecord(
        Decision decision, List<EnforcedGrant> grants, List<ModeChange> changes, List<Denial> denials, Result result) {

    static Optional<AuditRecord> of(JsonNode trace) {
        if (!trace.hasNonNull("decision") || !trace.hasNonNull("result")) {
            return Optional.empty();
        }
        return Optional.of(new AuditRecord(
                EventJson.read(Decision.class, trace.path("decision")),
                EventJson.readAll(EnforcedGrant.class, trace.path("grants")),
                EventJson.readAll(ModeChange.class, trace.path("changes")),
                EventJson.readAll(Denial.class, trace.path("denials")),
                EventJson.read(Result.class, trace.path("result"))));
    }
}
