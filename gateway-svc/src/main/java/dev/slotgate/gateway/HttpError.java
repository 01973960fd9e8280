package dev.slotgate.gateway;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Requests;
import org.jspecify.annotations.Nullable;

/** An answer that is not a result. */
final class HttpError extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String code;

    /** Its body. The id is there once the request may have been sent, so that the caller can send it again. */
    record Body(String code, String message, @Nullable String id) {}

    HttpError(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static HttpError invalid(String message) {
        return new HttpError(400, Code.INVALID_REQUEST.name(), message);
    }

    static HttpError unauthorized() {
        return new HttpError(
                401,
                "UNAUTHORIZED",
                "send \"Authorization: Bearer TOKEN\" with a token from slotgate gateway add that has not been revoked");
    }

    static HttpError tooLarge() {
        return new HttpError(
                413,
                Code.TOO_LARGE.name(),
                "a request may have " + Requests.MAX_BYTES + " bytes: put large input in a file, and grant that");
    }

    static HttpError tooMany(String message) {
        return new HttpError(429, "TOO_MANY_REQUESTS", message);
    }

    static HttpError brokerAway() {
        return new HttpError(
                503,
                "BROKER_UNAVAILABLE",
                "the broker does not answer; the request may have reached it, so send it again under the same id");
    }

    int status() {
        return status;
    }

    String json(@Nullable String id) {
        return EventJson.of(new Body(code, String.valueOf(getMessage()), id));
    }
}
