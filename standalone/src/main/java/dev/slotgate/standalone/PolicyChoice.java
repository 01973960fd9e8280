package dev.slotgate.standalone;

import dev.slotgate.policy.PolicySource;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.policy.ReloadingPolicy;
import dev.slotgate.schemas.Text;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import org.eclipse.microprofile.config.Config;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the services a temporary instance's fixed policy, and otherwise the file's. */
@Singleton
final class PolicyChoice {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyChoice.class);

    @Produces
    @Singleton
    PolicySource policy(Config config) {
        return Services.current()
                .fixedPolicy()
                .map(PolicySource::fixed)
                .orElseGet(() -> new ReloadingPolicy(
                        Path.of(config.getValue("slotgate.policy", String.class)), PolicyChoice::log));
    }

    private static void log(PolicyState state) {
        if (state instanceof PolicyState.Loaded loaded) {
            LOG.info("Policy loaded hash={}", loaded.policy().hash());
        } else if (state instanceof PolicyState.Broken broken) {
            LOG.error("Policy is broken, so requests are refused error={}", Text.printable(broken.error()));
        }
    }
}
