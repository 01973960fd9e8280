package dev.slotgate.sandbox.grants;

import static dev.slotgate.hostfs.folders.OwnerLayout.place;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.hostfs.preparation.Grantee;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import dev.slotgate.schemas.AbsolutePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The folders that Slotgate keeps for one request's owner, and what the step gets of them without asking.
 *
 * @param run a slot's implicit read grant
 * @param home a slot's implicit write grant
 */
record ImplicitPaths(
        OwnerLayout owned, List<Place> visible, List<AbsolutePath> hidden, Optional<Place> run, Optional<Place> home) {

    static ImplicitPaths of(Approved approved, Policy policy) {
        OwnerLayout owned = OwnerLayout.of(approved, policy);
        if (policy.isPersonal()) {
            return new ImplicitPaths(
                    owned, List.of(), List.of(policy.secretsDir()), Optional.empty(), Optional.empty());
        }
        Optional<Slot> running = policy.slot(approved.getAccount().getName());
        AbsolutePath workspace = policy.workspace();
        AbsolutePath slotRoot = policy.slotRoot();
        List<Place> visible = new ArrayList<>(List.of(place(workspace, workspace)));
        Optional.ofNullable(approved.getOwner()).ifPresent(user -> visible.add(place(workspace, policy.tree(user))));
        return new ImplicitPaths(
                owned,
                visible,
                List.of(policy.usersFolder(), policy.secretsDir(), policy.scopeRoot()),
                running.map(slot -> place(slotRoot, policy.runFolder(slot))),
                running.map(slot -> place(slotRoot, policy.homeFolder(slot))));
    }

    Grantee grantee() {
        return owned.grantee();
    }
}
