package dev.slotgate.policy;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.TraceMode;
import dev.slotgate.schemas.egress.EgressDestination;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A launch's settings, typed and with their defaults. An empty {@code timeout} means that there is none. */
public record LaunchSettings(Network network, TraceMode trace, Optional<Duration> timeout) {
    private static final long DEFAULT_TIMEOUT_SECONDS = 3600;

    /** Reads a request that the rules have allowed. */
    public static LaunchSettings of(Request request) {
        String network = request.getNetwork();
        String trace = request.getTrace();
        Long timeout = request.getTimeoutSeconds();
        long seconds = timeout == null ? DEFAULT_TIMEOUT_SECONDS : timeout;
        return new LaunchSettings(
                network == null ? Network.NONE : Keyword.of(Network.class, network),
                trace == null ? TraceMode.FULL : Keyword.of(TraceMode.class, trace),
                seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds)));
    }

    /** The destinations that a request names, if the rules have allowed it. */
    public static List<EgressDestination> egress(Request request) {
        return request.getEgress().stream()
                .map(EgressDestination::parse)
                .distinct()
                .toList();
    }

    /** The limits that the request or the policy sets. */
    public static Limits limits(Request request, Approved approved) {
        return Limit.merge(request.getLimits(), approved.getPolicyLimits());
    }
}
