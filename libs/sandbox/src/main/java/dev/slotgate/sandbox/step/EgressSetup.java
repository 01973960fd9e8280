package dev.slotgate.sandbox.step;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.egress.EgressDestination;
import java.util.List;
import java.util.Map;

/**
 * What a sandbox needs for its step to have a way out.
 *
 * @param folder where egress-svc has its socket; empty for none
 * @param greeting what tells egress-svc whose sandbox this is
 * @param files that the step sees, with their content
 */
public record EgressSetup(
        List<EgressDestination> named, String folder, String greeting, Map<AbsolutePath, byte[]> files) {
    public static final EgressSetup NONE = new EgressSetup(List.of(), "", "", Map.of());
}
