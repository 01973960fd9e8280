package dev.slotgate.policy;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.List;

/** Chooses the host that answers a request. It reads only {@code host}, so that an invalid request is routed too. */
public final class Routing {
    private Routing() {}

    public static String hostOf(Request request, Policy policy) throws RefusedException {
        return hostOf(request, policy.hosts());
    }

    public static String hostOf(Request request, List<String> hosts) throws RefusedException {
        String named = request.getHost();
        if (named == null && hosts.size() == 1) {
            return hosts.get(0);
        }
        if (named != null && hosts.contains(named)) {
            return named;
        }
        String message = named == null
                ? "the request names no host, and the policy has " + hosts.size()
                : "the policy has no host " + Names.quote(named);
        throw Refusal.of(Code.UNKNOWN_HOST, message, "set host to one of: " + String.join(", ", hosts))
                .exception();
    }
}
