package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.launcher.EgressWatch;
import dev.slotgate.policy.Policy;
import dev.slotgate.sandbox.network.Authorities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tests what a launch with {@code egress} needs. A policy that allows no destination needs nothing. */
final class EgressCheck {
    private static final String CHECK = "egress";

    private EgressCheck() {}

    /** {@code folder} is empty while nothing says where egress-svc should be. */
    static List<Finding> examine(Policy policy, Optional<Path> folder) {
        if (!policy.egress().allowsAnything()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        try {
            Authorities.ofHostAnd(policy.egress().trust());
        } catch (IOException e) {
            findings.add(Finding.fault(
                    CHECK,
                    "egress.trust cannot be used: " + e.getMessage(),
                    "put the authorities' certificates in that file"));
        }
        findings.add(folder.map(EgressCheck::ask)
                .orElseGet(() -> Finding.warning(
                        CHECK,
                        "the policy allows destinations, and no egress-svc is known here",
                        "start slotgate up, or set SLOTGATE_EGRESS_FOLDER as the launcher has it")));
        return findings;
    }

    private static Finding ask(Path folder) {
        return new EgressWatch(folder)
                .fault()
                .map(fault -> Finding.fault(
                        CHECK, fault, "see its log; on a host of a fleet: systemctl restart slotgate-egress"))
                .orElseGet(() -> Finding.ok(CHECK, "egress-svc answers in " + folder));
    }
}
