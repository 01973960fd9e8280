package dev.slotgate.policy.reading;

import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import org.jspecify.annotations.Nullable;

/** One request of a file: fit to send, or answered already because it cannot be put on the wire as it was meant. */
public sealed interface Entry {
    String FIX = "correct the request, and send it again";

    record Sendable(Request request) implements Entry {}

    record Refused(Result result) implements Entry {}

    static Entry refused(@Nullable String id, Code code, String message) {
        return refusedAs(Subject.unreadable(id == null ? Requests.newId() : id, message), code, message);
    }

    static Entry refusedAs(Subject subject, Code code, String message) {
        return new Refused(
                subject.refused(Stage.ADMISSION, Refusal.of(code, message, FIX)).build());
    }
}
