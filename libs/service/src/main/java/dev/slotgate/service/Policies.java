package dev.slotgate.service;

import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a service makes of the policy's state. */
public final class Policies {
    private static final Logger LOG = LoggerFactory.getLogger(Policies.class);

    private Policies() {}

    /** Follows the file that the service's settings name, and logs each change. */
    public static ReloadingPolicy follow(Config config) {
        return new ReloadingPolicy(Path.of(config.getValue("slotgate.policy", String.class)), Policies::log);
    }

    private static void log(PolicyState state) {
        if (state instanceof PolicyState.Loaded loaded) {
            LOG.info("Policy loaded hash={}", loaded.policy().hash());
        } else if (state instanceof PolicyState.Broken broken) {
            LOG.error("Policy is broken, so requests are refused error={}", Text.printable(broken.error()));
        }
    }

    /** The policy to act on. A broken file is a refusal: the last good one may allow what its author just forbade. */
    public static Policy require(PolicyState state) throws RefusedException {
        if (state instanceof PolicyState.Broken broken) {
            throw Refusal.of(
                            Code.POLICY_UNAVAILABLE,
                            "the policy cannot be used: " + broken.error(),
                            "correct the file (slotgate policy check names each fault), then send the request again")
                    .exception();
        }
        return ((PolicyState.Loaded) state).policy();
    }

    /** The newest policy that could be read, which is good enough to route a refusal by. */
    public static Optional<Policy> lastGood(PolicyState state) {
        return state instanceof PolicyState.Loaded loaded
                ? Optional.of(loaded.policy())
                : Optional.ofNullable(((PolicyState.Broken) state).lastGood());
    }

    public static HealthCheckResponse health(String name, PolicyState state) {
        try {
            return HealthCheckResponse.named(name)
                    .withData("hash", require(state).hash())
                    .up()
                    .build();
        } catch (RefusedException e) {
            // Health needs no token, and the error may quote the file.
            return HealthCheckResponse.named(name)
                    .withData("code", e.refusal().code().name())
                    .down()
                    .build();
        }
    }
}
