package dev.slotgate.sandbox.denials;

import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent;
import java.util.List;

/** Says why a step could not reach a destination, and what would let it. */
record EgressCauses(DenialContext context) {
    Cause.Denied notNamed(EgressDestination destination) {
        return notNamed(destination.toString(), destination);
    }

    Cause.Denied of(NameTable.Lookup lookup) {
        String name = lookup.name();
        if (lookup.named()) {
            return denied(
                    name,
                    "the step has looked up " + NameTable.MOST_LISTENERS + " destinations already, which is the limit",
                    "split the work into several launches");
        }
        // No connection has told the port, so it is one that the policy allows for the name, if there is any.
        List<Integer> ports = allowed().stream()
                .filter(each -> each.coversHost(name))
                .map(EgressDestination::port)
                .toList();
        boolean usual = ports.isEmpty() || ports.contains(EgressDestination.USUAL_PORT);
        return notNamed(name, new EgressDestination(name, usual ? EgressDestination.USUAL_PORT : ports.get(0)));
    }

    private Cause.Denied notNamed(String shown, EgressDestination destination) {
        String entry = destination.brief();
        try {
            EgressDestination.parse(entry);
        } catch (IllegalArgumentException e) {
            return denied(shown, "that " + e.getMessage(), "correct the name");
        }
        boolean approved = !destination.isWildcard() && (isPersonal() || destination.isCoveredBy(allowed()));
        String fix = isPersonal()
                ? "add --egress " + entry
                : "add " + entry + " to egress" + (approved ? "" : ", and to egress.allow in the policy");
        return new Cause.Denied(
                Code.NETWORK,
                shown,
                null,
                "it is not in egress",
                () -> approved ? Advice.add("egress", entry, fix) : Advice.of(fix),
                null);
    }

    Cause.Denied lost(EgressDestination destination) {
        return denied(
                destination.toString(),
                "egress-svc stopped while the step ran",
                "launch the step again; egress-svc comes back by itself");
    }

    /** A step reaches nothing by its address. */
    Cause.Denied byAddress(String shown, Target.Address address, String why) {
        String fix = isPersonal()
                ? "connect by name, and add --egress NAME:%d; for a private address, also --address NAME=%s"
                : "connect by name, and add NAME:%d to egress; the policy's egress.addresses can give %s a name";
        return denied(shown, why, fix.formatted(address.port(), address.text()));
    }

    Cause.Denied of(EgressEvent.Rejected rejected) {
        EgressDestination to = new EgressDestination(rejected.host(), rejected.port());
        String shown = to.toString();
        String detail = Text.printable(rejected.detail());
        return switch (rejected.reason()) {
            case LEFT_POLICY ->
                denied(
                        shown,
                        "the policy changed for it while the step ran",
                        "connect again; if it has left the policy, add " + to.brief() + " to egress.allow");
            case ADDRESS ->
                denied(
                        shown,
                        "its name leads to " + detail + ", which is not a public address",
                        "if that is meant, add "
                                + (isPersonal()
                                        ? "--private-network " + detail
                                        : detail + " to egress.privateNetworks in the policy"));
            case OTHER_NAME ->
                denied(
                        detail + ":" + to.port(),
                        "the step asked for it over a connection to " + to,
                        "connect to " + detail + " by its own name, and add that to egress");
            case MALFORMED -> denied(shown, detail, "send well-formed TLS or HTTP that names " + to.host());
            case UNTRUSTED ->
                denied(
                        shown,
                        "a secret is bound to it, and its certificate is not trusted: " + detail,
                        "have it show a valid certificate for " + to.host() + ", or name its authority with "
                                + (isPersonal() ? "--trust" : "egress.trust in the policy"));
            case UNMASKABLE ->
                denied(
                        shown,
                        "it answered in the encoding " + detail + ", in which a secret cannot be masked",
                        "have it heed Accept-Encoding, or bind no secret to it");
            case TOO_MANY -> denied(shown, "the step is at its limit, with " + detail, "read or close some first");
        };
    }

    private boolean isPersonal() {
        return context.policy().isPersonal();
    }

    private List<EgressDestination> allowed() {
        return context.policy().egress().allowedFor(context.owner());
    }

    private static Cause.Denied denied(String destination, String why, String fix) {
        return new Cause.Denied(Code.NETWORK, destination, null, why, () -> Advice.of(fix), null);
    }
}
