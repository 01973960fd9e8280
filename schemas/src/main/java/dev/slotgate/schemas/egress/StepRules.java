package dev.slotgate.schemas.egress;

import java.util.List;

/**
 * All that egress-svc knows of one step.
 *
 * @param named what its request asked for
 * @param allowed what the policy allows its owner now
 * @param authorities in PEM: who may vouch for a destination that gets a secret
 */
public record StepRules(
        List<EgressDestination> named,
        List<EgressDestination> allowed,
        List<BoundSecret> secrets,
        Routes routes,
        String authorities) {

    /** The step has the placeholder, and the destinations get the value. */
    public record BoundSecret(String placeholder, String value, List<EgressDestination> destinations) {
        @Override
        public String toString() {
            return "a secret for " + destinations;
        }
    }

    public boolean permits(EgressDestination destination) {
        return destination.isCoveredBy(named) && destination.isCoveredBy(allowed);
    }

    public List<BoundSecret> secretsFor(EgressDestination destination) {
        return secrets.stream()
                .filter(secret -> destination.isCoveredBy(secret.destinations()))
                .toList();
    }
}
