package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.ServiceAccount;
import dev.slotgate.policy.Slot;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.grants.Workspace;
import dev.slotgate.sandbox.helper.SelfTest;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.TraceMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a command as each account that the policy lets run, with the folders that a launch would get unasked. */
record Accounts(Policy policy, SelfTest trial, Consumer<Finding> report) {
    private static final String CHECK = "account";

    static List<UnixAccount> of(Policy policy) {
        List<UnixAccount> accounts = new ArrayList<>();
        for (Slot slot : policy.slots()) {
            accounts.add(new UnixAccount(slot.name(), slot.uid(), slot.gid(), List.of(policy.sharedGid())));
        }
        if (policy.allowsAppAccount()) {
            ServiceAccount app = policy.service();
            accounts.add(new UnixAccount(Requests.APP_ACCOUNT, app.uid(), app.gid(), app.groups()));
        }
        return accounts;
    }

    /** {@code trace} is a mode that works on this kernel, if any does. */
    void examine(Optional<TraceMode> trace) throws InterruptedException {
        for (UnixAccount account : of(policy)) {
            if (!Credentials.canProve(account)) {
                report.accept(Finding.fault(
                        CHECK,
                        "%s (uid %d) needs root, and this is uid %d"
                                .formatted(
                                        account.name(),
                                        account.uid(),
                                        Credentials.process().uid()),
                        "run Slotgate and doctor as root; or have no slots, and make service your own uid and gid"));
            } else if (trace.isPresent()) {
                report.accept(run(account, trace.get()));
            } else {
                report.accept(Finding.warning(
                        CHECK,
                        account.name() + " was not tried, as no sandbox can be set up",
                        "mend the faults above, and run doctor again"));
            }
        }
    }

    private Finding run(UnixAccount account, TraceMode trace) throws InterruptedException {
        Approved approved = Approved.newBuilder()
                .setOwner(policy.slot(account.name()).map(Slot::user).orElse(null))
                .setAccount(new Account(account.name(), account.uid(), account.gid(), account.groups()))
                .build();
        try (OpenGrants grants = new Workspace().openUnchanged(approved, policy)) {
            trial.run(
                    account,
                    new View(
                            grants.visible(),
                            grants.hidden(),
                            grants.read(),
                            grants.write(),
                            List.of(),
                            List.of(),
                            List.of(),
                            null),
                    trace);
            return Finding.ok(CHECK, account.name() + " ran a command as uid " + account.uid());
        } catch (RefusedException e) {
            return Finding.fault(
                    CHECK,
                    e.refusal().withMessage(account.name() + ": " + e.refusal().message()));
        }
    }
}
