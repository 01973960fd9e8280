package dev.slotgate.policy.reading;

import dev.slotgate.schemas.Code;
import org.jspecify.annotations.Nullable;

/** Text that is not JSON or YAML, or that no request could need. */
final class SyntaxException extends Exception {
    private static final long serialVersionUID = 1;

    private final @Nullable String id;

    /** Takes the request's id if that was read before the fault. */
    SyntaxException(String message, @Nullable String id, @Nullable Throwable cause) {
        super(message, cause);
        this.id = id;
    }

    Entry refusal() {
        return Entry.refused(id, Code.INVALID_REQUEST, String.valueOf(getMessage()));
    }
}
