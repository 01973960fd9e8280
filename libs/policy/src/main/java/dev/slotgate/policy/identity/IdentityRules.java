package dev.slotgate.policy.identity;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.events.Request;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import dev.slotgate.policy.identity.Identity.Reason;
import dev.slotgate.policy.paths.Holder;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hears every witness of a well-formed request, and picks an account only if they all name one owner. */
public final class IdentityRules {
    private IdentityRules() {}

    public static Identity identify(Request request, Policy policy) {
        Optional<Refusal> unconfirmed = unconfirmedSlot(request, policy);
        if (unconfirmed.isPresent()) {
            return new Identity.NotPermitted(request.getUser(), unconfirmed.get());
        }
        List<Witness> witnesses = witnesses(request, policy);
        for (Witness witness : witnesses) {
            if (!witness.owner().equals(witnesses.get(0).owner())) {
                return new Identity.Mismatch(witnesses.get(0), witness);
            }
        }
        return request.getAccount() == null ? ownersAccount(witnesses, policy) : appOnRequest(witnesses, policy);
    }

    private static Optional<Refusal> unconfirmedSlot(Request request, Policy policy) {
        String name = request.getSlot();
        if (name == null) {
            return Optional.empty();
        }
        String user = request.getUser();
        Optional<Slot> slot = policy.slot(name);
        if (slot.isPresent() && (user == null || slot.get().user().equals(user))) {
            return Optional.empty();
        }
        return Optional.of(Refusal.of(
                Code.LAUNCH_BLOCKED,
                slot.isEmpty() ? "the policy has no slot " + quote(name) : user + " does not hold " + name,
                Optional.ofNullable(user)
                        .flatMap(policy::slotOf)
                        .map(held -> "set slot to " + held.name() + ", which " + user + " holds, or leave slot out")
                        .orElse("leave slot out, or give the user that slot in the policy")));
    }

    /** The most deliberate first. A cwd that only defaults from outputDir is not among them. */
    private static List<Witness> witnesses(Request request, Policy policy) {
        List<Witness> witnesses = new ArrayList<>();
        Optional.ofNullable(request.getUser()).ifPresent(user -> witnesses.add(new Witness.UserField(user)));
        Optional.ofNullable(request.getSlot())
                .flatMap(policy::slot)
                .ifPresent(slot -> witnesses.add(new Witness.SlotField(slot.user(), slot.name())));
        witnesses.addAll(Scripts.in(request, policy));
        String cwd = request.getCwd();
        if (cwd != null) {
            AbsolutePath path = policy.workspace().resolve(cwd);
            if (Holder.of(path, policy) instanceof Holder.User user) {
                witnesses.add(new Witness.Cwd(user.name(), cwd, path));
            }
        }
        return witnesses;
    }

    private static Identity ownersAccount(List<Witness> witnesses, Policy policy) {
        if (witnesses.isEmpty()) {
            return app(null, Reason.NO_OWNER, policy);
        }
        String owner = witnesses.get(0).owner();
        Optional<Slot> slot = policy.slotOf(owner);
        if (slot.isEmpty()) {
            return app(owner, Reason.OWNER_HAS_NO_SLOT, policy);
        }
        // The slot can write its run folder, so what lies there must never run as the app account.
        if (policy.inCanary(owner) || witnesses.stream().anyMatch(Witness.Script.class::isInstance)) {
            return new Identity.AsSlot(slot.get(), witnesses.get(0));
        }
        return app(owner, Reason.OUTSIDE_CANARY, policy);
    }

    private static Identity appOnRequest(List<Witness> witnesses, Policy policy) {
        for (Witness witness : witnesses) {
            if (witness instanceof Witness.SlotField || witness instanceof Witness.Script) {
                return new Identity.AppAndSlot(witness);
            }
        }
        return app(witnesses.isEmpty() ? null : witnesses.get(0).owner(), Reason.REQUESTED, policy);
    }

    private static Identity app(@Nullable String owner, Reason why, Policy policy) {
        if (policy.allowsAppAccount()) {
            return new Identity.AsApp(owner, why);
        }
        return new Identity.NotPermitted(
                owner,
                switch (why) {
                    case REQUESTED -> noSlot("the request asks for no slot", "drop account");
                    case NO_OWNER -> noSlot("the request names no owner", "set user or slot");
                    case OWNER_HAS_NO_SLOT -> noSlot(owner + " holds no slot", "give " + owner + " a slot");
                    case OUTSIDE_CANARY -> noSlot(owner + " is outside the canary", "add " + owner + " to canary");
                });
    }

    private static Refusal noSlot(String cause, String fix) {
        return Refusal.of(
                Code.NO_SLOT,
                cause + ", and the policy refuses the app account",
                fix + ", or set appAccount: allow in the policy");
    }
}
