package dev.slotgate.launcher.doctor;

import static java.util.Objects.requireNonNull;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.events.LimitSupport;
import dev.slotgate.policy.Policy;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.util.Optional;

/** Tests whether memory and processor time can be capped. That is a fault only if the policy caps them for every launch. */
final class LimitsCheck {
    private static final String CHECK = "limits";

    private LimitsCheck() {}

    static Finding examine(StepCgroups cgroups, Optional<Policy> policy) {
        try {
            if (policy.isPresent()) {
                cgroups.requireEnforceable(
                        policy.get().limits().forEveryLaunch(),
                        policy.get().service().uid());
            }
        } catch (RefusedException e) {
            return Finding.fault(CHECK, e.refusal());
        }
        LimitSupport support = cgroups.support();
        String fix = support.getFix();
        return fix == null
                ? Finding.ok(
                        CHECK,
                        "memoryBytes and cpus can be enforced, and steps started from here would share "
                                + Text.size(requireNonNull(support.getMemoryBytes()))
                                + "; slotgate hosts shows what a running launcher has")
                : Finding.warning(
                        CHECK,
                        "not every cap on memory and processor time can be enforced: " + support.getObstacle(),
                        fix);
    }
}
