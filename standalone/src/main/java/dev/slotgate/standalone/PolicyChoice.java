package dev.slotgate.standalone;

import dev.slotgate.policy.PolicySource;
import dev.slotgate.service.Policies;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/** Gives the services a temporary instance's fixed policy, and otherwise the file's. */
@Singleton
final class PolicyChoice {

    @Produces
    @Singleton
    PolicySource policy(Config config) {
        return Services.current().fixedPolicy().map(PolicySource::fixed).orElseGet(() -> Policies.follow(config));
    }
}
