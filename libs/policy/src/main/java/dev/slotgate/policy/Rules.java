package dev.slotgate.policy;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.policy.format.RequestFormat;
import dev.slotgate.policy.format.Sizes;
import dev.slotgate.policy.identity.Identity;
import dev.slotgate.policy.identity.IdentityRules;
import dev.slotgate.policy.paths.PathRules;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.egress.EgressDestination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides a request. This is a pure function of the request and the policy: it reads no file and no clock, so a host
 * can check a decision and the audit trail can replay one. The values of {@code env} and {@code stdin} matter only if
 * they are malformed or too large.
 */
public final class Rules {
    private Rules() {}

    public static Verdict decide(Request request, Policy policy) {
        String owner = claimedOwner(request, policy);
        try {
            RequestFormat.check(request);
        } catch (RefusedException e) {
            return new Verdict.Refuse(e.refusal(), owner);
        }
        try {
            Routing.hostOf(request, policy);

            Identity identity = IdentityRules.identify(request, policy);
            if (identity instanceof Identity.Refused refused) {
                return refuse(request, policy, refused.refusal(), owner == null ? refused.owner() : owner);
            }
            owner = identity.owner();
            checkNetwork(request, policy, owner);
            checkEgress(request, policy, owner);
            checkSecrets(request);
            checkScope(request, owner);

            Approved approved = new PathRules(policy, owner)
                    .places(request)
                    .setOwner(owner)
                    .setAccount(account(identity, policy))
                    .setNotices(notices(identity))
                    .setBoundSecrets(boundSecrets(request, policy))
                    .setPolicyLimits(policyLimits(request, policy))
                    .build();
            Sizes.check(approved);
            return new Verdict.Allow(approved);
        } catch (RefusedException e) {
            return refuse(request, policy, e.refusal(), owner);
        }
    }

    private static Verdict refuse(Request request, Policy policy, Refusal refusal, @Nullable String owner) {
        if (owner != null && Keyword.of(Kind.class, request.getKind()) == Kind.PUBLISH) {
            return new Verdict.Refuse(Transfer.of(request, policy, owner).naming(refusal, path -> path), owner);
        }
        return new Verdict.Refuse(refusal, owner);
    }

    /** Whom to file a refusal under before the witnesses have been heard. */
    private static @Nullable String claimedOwner(Request request, Policy policy) {
        String user = request.getUser();
        if (user != null) {
            return Names.isFileName(user) ? user : null;
        }
        String slot = request.getSlot();
        return slot == null ? null : policy.slot(slot).map(Slot::user).orElse(null);
    }

    private static void checkNetwork(Request request, Policy policy, @Nullable String owner) throws RefusedException {
        if (LaunchSettings.of(request).network() == Network.HOST && !policy.allowsHostNetwork(owner)) {
            throw Refusal.of(
                            Code.NETWORK_NOT_ALLOWED,
                            "the policy does not let " + (owner == null ? "a request with no owner" : owner)
                                    + " use the host's network",
                            "leave network at none, or list the request's user under allowHostNetwork in the policy")
                    .exception();
        }
    }

    private static void checkEgress(Request request, Policy policy, @Nullable String owner) throws RefusedException {
        List<EgressDestination> allowed = policy.egress().allowedFor(owner);
        for (EgressDestination named : LaunchSettings.egress(request)) {
            if (!named.isCoveredBy(allowed)) {
                throw Refusal.of(
                                Code.NETWORK_NOT_ALLOWED,
                                "the policy does not let " + (owner == null ? "a request with no owner" : owner)
                                        + " reach " + named,
                                "take " + named.brief() + " out of egress, or add it to egress.allow in the policy")
                        .towards(named.toString())
                        .exception();
            }
        }
        List<String> bound = boundSecrets(request, policy);
        if (!bound.isEmpty() && LaunchSettings.of(request).network() == Network.HOST) {
            throw Refusal.of(
                            Code.NETWORK_NOT_ALLOWED,
                            "the secret " + Names.quote(bound.get(0))
                                    + " is bound to its destinations, which the host's network would bypass",
                            "leave network out, and add "
                                    + policy.egress()
                                            .destinationsOf(bound.get(0))
                                            .get(0)
                                            .brief() + " to egress")
                    .exception();
        }
    }

    /** They are in the approval, so that a host whose policy would let one into the step does not agree with it. */
    private static List<String> boundSecrets(Request request, Policy policy) {
        return request.getSecrets().values().stream()
                .filter(name -> !policy.egress().destinationsOf(name).isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    private static @Nullable Limits policyLimits(Request request, Policy policy) throws RefusedException {
        Kind kind = Keyword.of(Kind.class, request.getKind());
        boolean hasSandbox = (kind == Kind.LAUNCH || kind == Kind.EXPLAIN) && request.getWithin() == null;
        return hasSandbox ? policy.limits().complete(request.getLimits()) : null;
    }

    /** A path in a command may come from anywhere, so it must not be enough to unlock a user's secrets. */
    private static void checkSecrets(Request request) throws RefusedException {
        if (!request.getSecrets().isEmpty() && request.getUser() == null && request.getSlot() == null) {
            throw Refusal.of(
                            Code.SECRET_MISSING,
                            "secrets come from the folder of an owner named by user or slot, and this request has neither",
                            "set user or slot")
                    .exception();
        }
    }

    private static void checkScope(Request request, @Nullable String owner) throws RefusedException {
        if (request.getConnection() != null && owner == null) {
            boolean opening = Keyword.of(Kind.class, request.getKind()) == Kind.OPEN_SCOPE;
            throw Refusal.of(
                            opening ? Code.INVALID_REQUEST : Code.SCOPE_NOT_OPEN,
                            "a browser scope belongs to a user, and this request has no owner",
                            "set user or slot")
                    .exception();
        }
    }

    private static Account account(Identity identity, Policy policy) {
        if (identity instanceof Identity.AsSlot as) {
            return new Account(as.slot().name(), as.slot().uid(), as.slot().gid(), List.of(policy.sharedGid()));
        }
        if (identity instanceof Identity.AsApp) {
            ServiceAccount service = policy.service();
            return new Account(Requests.APP_ACCOUNT, service.uid(), service.gid(), service.groups());
        }
        throw new IllegalArgumentException("a refused request has no account: " + identity);
    }

    private static List<Notice> notices(Identity identity) {
        return identity.notice().stream().toList();
    }
}
