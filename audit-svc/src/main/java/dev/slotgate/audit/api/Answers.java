package dev.slotgate.audit.api;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Cursor;
import dev.slotgate.audit.store.Page;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Traffic;
import dev.slotgate.schemas.EventJson;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The API's JSON documents, as {@code openapi.yaml} describes them. */
final class Answers {
    private Answers() {}

    record Items<T>(List<T> items, @Nullable String next) {}

    record Summary(
            String id,
            Instant time,
            @Nullable String kind,
            @Nullable String host,
            @Nullable String user,
            @Nullable String account,
            Map<String, String> labels,
            List<String> command,
            String status,
            @Nullable String code,
            @Nullable Integer exitCode,
            @Nullable String within) {}

    record Attachment(Instant time, String action, String peer) {}

    record Trail(
            String id,
            @Nullable Request request,
            @Nullable Long stdinBytes,
            @Nullable String sender,
            @Nullable Decision decision,
            List<EnforcedGrant> grants,
            List<ModeChange> changes,
            List<Denial> denials,
            @Nullable String denialsNext,
            List<Traffic> connections,
            List<String> notFound,
            List<Attachment> attachments,
            List<Summary> commands,
            boolean hasEarlierCommands,
            @Nullable Result result) {}

    static String denials(Page<Denial> page) {
        return items(page, page.items());
    }

    static String decisions(Page<Attempt> page) {
        return items(
                page,
                page.items().stream()
                        .flatMap(attempt -> attempt.decision().stream())
                        .toList());
    }

    static String requests(Page<Attempt> page) {
        return items(page, page.items().stream().map(Answers::summary).toList());
    }

    static String trace(Trace trace) {
        Attempt attempt = trace.attempt();
        return EventJson.of(new Trail(
                trace.requestId(),
                attempt.decision().map(Decision::getRequest).orElse(null),
                attempt.stdinBytes().orElse(null),
                attempt.sender().orElse(null),
                attempt.decision().orElse(null),
                attempt.grants(),
                attempt.changes(),
                trace.denials().items(),
                token(trace.denials().next()),
                attempt.result().map(Result::getConnections).orElse(List.of()),
                attempt.notFound(),
                trace.attachments().stream().map(Answers::attachment).toList(),
                trace.commandsOldestFirst().stream().map(Answers::summary).toList(),
                trace.commands().next() != null,
                attempt.result().orElse(null)));
    }

    static String error(String message) {
        return EventJson.of(Map.of("error", message));
    }

    private static <T> String items(Page<?> page, List<T> items) {
        return EventJson.of(new Items<>(items, token(page.next())));
    }

    private static Attachment attachment(AuditEvent event) {
        Attached attached = Objects.requireNonNull(event.getAttached());
        return new Attachment(event.getTime(), attached.getAction(), attached.getPeer());
    }

    private static Summary summary(Attempt attempt) {
        return new Summary(
                attempt.requestId(),
                attempt.time(),
                attempt.kind().orElse(null),
                attempt.host().orElse(null),
                attempt.user().orElse(null),
                attempt.account().orElse(null),
                attempt.labels(),
                attempt.decision()
                        .map(decision -> decision.getRequest().getCommand())
                        .orElse(List.of()),
                attempt.status(),
                attempt.code().orElse(null),
                attempt.result().map(Result::getExitCode).orElse(null),
                attempt.within().orElse(null));
    }

    private static @Nullable String token(@Nullable Cursor cursor) {
        return cursor == null ? null : cursor.token();
    }
}
