package dev.slotgate.audit.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Cursor;
import dev.slotgate.audit.store.Page;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.EventJson;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The API's JSON documents, as {@code openapi.yaml} describes them. */
final class Answers {
    private static final JsonFactory JSON = new JsonFactory();

    private Answers() {}

    private interface Fields {
        void write(JsonGenerator out) throws IOException;
    }

    static String denials(Page<Denial> page) {
        return object(out -> {
            field(out, "items", page.items());
            field(out, "next", token(page.next()));
        });
    }

    static String decisions(Page<Attempt> page) {
        List<Decision> decisions = page.items().stream()
                .flatMap(attempt -> attempt.decision().stream())
                .toList();
        return object(out -> {
            field(out, "items", decisions);
            field(out, "next", token(page.next()));
        });
    }

    static String requests(Page<Attempt> page) {
        return object(out -> {
            out.writeArrayFieldStart("items");
            for (Attempt attempt : page.items()) {
                summary(out, attempt);
            }
            out.writeEndArray();
            field(out, "next", token(page.next()));
        });
    }

    static String trace(Trace trace) {
        Attempt attempt = trace.attempt();
        return object(out -> {
            field(out, "id", trace.requestId());
            field(out, "request", attempt.decision().map(Decision::getRequest));
            field(out, "stdinBytes", attempt.stdinBytes());
            field(out, "decision", attempt.decision());
            field(out, "grants", attempt.grants());
            field(out, "changes", attempt.changes());
            field(out, "denials", trace.denials().items());
            field(out, "denialsNext", token(trace.denials().next()));
            field(out, "notFound", attempt.notFound());
            out.writeArrayFieldStart("attachments");
            for (AuditEvent event : trace.attachments()) {
                Attached attached = Objects.requireNonNull(event.getAttached());
                out.writeStartObject();
                field(out, "time", event.getTime());
                field(out, "action", attached.getAction());
                field(out, "peer", attached.getPeer());
                out.writeEndObject();
            }
            out.writeEndArray();
            field(out, "result", attempt.result());
        });
    }

    static String error(String message) {
        return object(out -> field(out, "error", message));
    }

    private static void summary(JsonGenerator out, Attempt attempt) throws IOException {
        out.writeStartObject();
        field(out, "id", attempt.requestId());
        field(out, "time", attempt.time());
        field(out, "kind", attempt.kind());
        field(out, "host", attempt.host());
        field(out, "user", attempt.user());
        field(out, "account", attempt.account());
        field(out, "labels", attempt.labels());
        field(
                out,
                "command",
                attempt.decision()
                        .map(decision -> decision.getRequest().getCommand())
                        .orElse(List.of()));
        field(out, "status", attempt.status());
        field(out, "code", attempt.result().map(Result::getCode));
        field(out, "exitCode", attempt.result().map(Result::getExitCode));
        out.writeEndObject();
    }

    private static Optional<String> token(@Nullable Cursor cursor) {
        return Optional.ofNullable(cursor).map(Cursor::token);
    }

    private static void field(JsonGenerator out, String name, Object value) throws IOException {
        out.writeFieldName(name);
        EventJson.write(out, value instanceof Optional<?> optional ? optional.orElse(null) : value);
    }

    private static String object(Fields fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            fields.write(out);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
