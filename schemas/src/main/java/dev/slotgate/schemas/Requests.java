package dev.slotgate.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Request;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** What every reader of a request must agree on. */
public final class Requests {
    public static final int MAX_BYTES = 256 * 1024;
    public static final int MAX_ID_LENGTH = 256;

    /** The name of the account that is no slot. */
    public static final String APP_ACCOUNT = "app";

    private Requests() {}

    public static String newId() {
        return UUID.randomUUID().toString();
    }

    /**
     * Equal for requests with the same fields. Ledgers store it, so it must not change when the schema gains a field:
     * fields at their default do not count, and neither does any order of fields or map entries.
     */
    public static String fingerprint(Request request) {
        return Digests.sha256Hex(EventJson.canonical(request).getBytes(UTF_8));
    }

    /** The decision with its request {@linkplain #redacted(Request) redacted}. */
    @SuppressWarnings("ReferenceEquality") // It only saves a copy.
    public static Decision redacted(Decision decision) {
        Request request = redacted(decision.getRequest());
        return request == decision.getRequest()
                ? decision
                : Decision.newBuilder(decision).setRequest(request).build();
    }

    /** The request as the audit trail may hold it: the names in {@code env} but not the values, and no stdin. */
    public static Request redacted(Request request) {
        if (request.getEnv().isEmpty() && request.getStdin() == null) {
            return request;
        }
        Map<String, String> names = new TreeMap<>();
        request.getEnv().keySet().forEach(name -> names.put(name, ""));
        return Request.newBuilder(request)
                .setEnv(names)
                .setStdin(request.getStdin() == null ? null : "")
                .build();
    }
}
