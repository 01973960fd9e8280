package dev.slotgate.launcher.workspace;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.UnixAccount;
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
 * @param folders created where missing, parents first
 * @param run a slot's implicit read grant
 * @param home a slot's implicit write grant
 */
record Layout(
        Grantee grantee,
        List<Folder> folders,
        List<Place> visible,
        List<AbsolutePath> hidden,
        Optional<Place> run,
        Optional<Place> home) {

    private static final int PUBLIC = 0755;
    private static final int PASSAGE = 0711;
    private static final int PRIVATE = 02770;

    record Folder(Place place, Ownership ownership) {}

    static Layout of(Approved approved, Policy policy) {
        UnixAccount account = UnixAccount.of(approved.getAccount());
        if (policy.isPersonal()) {
            Grantee caller = new Grantee(account, account.uid(), account.gid(), account.gid());
            return new Layout(
                    caller, List.of(), List.of(), List.of(policy.secretsDir()), Optional.empty(), Optional.empty());
        }
        long uid = policy.service().uid();
        long gid = policy.service().gid();
        Optional<String> owner = Optional.ofNullable(approved.getOwner());
        Optional<Slot> running = policy.slot(account.name());
        // The owner's slot sets the group even when the app account runs, which gets in as the folders' owner.
        Optional<Slot> held = running.or(() -> owner.flatMap(policy::slotOf));
        long ownGid = held.map(Slot::gid).orElse(gid);
        Ownership passage = new Ownership(uid, gid, PASSAGE);
        Ownership own = new Ownership(uid, ownGid, PRIVATE);

        AbsolutePath workspace = policy.workspace();
        AbsolutePath slotRoot = policy.slotRoot();
        Optional<Place> tree = owner.map(user -> place(workspace, policy.tree(user)));
        List<Place> visible = new ArrayList<>(List.of(place(workspace, workspace)));
        tree.ifPresent(visible::add);

        List<Folder> folders = new ArrayList<>();
        folders.add(new Folder(place(workspace, workspace), new Ownership(uid, gid, PUBLIC)));
        folders.add(new Folder(place(workspace, policy.usersFolder()), passage));
        tree.ifPresent(place -> folders.add(new Folder(place, own)));
        folders.add(new Folder(place(slotRoot, slotRoot), passage));
        held.ifPresent(slot -> {
            for (AbsolutePath folder :
                    List.of(policy.runFolder(slot), policy.stateFolder(slot), policy.homeFolder(slot))) {
                folders.add(new Folder(place(slotRoot, folder.parent().orElseThrow()), passage));
                folders.add(new Folder(place(slotRoot, folder), own));
            }
        });
        return new Layout(
                new Grantee(account, uid, ownGid, policy.sharedGid()),
                folders,
                visible,
                List.of(policy.usersFolder(), policy.secretsDir(), policy.scopeRoot()),
                running.map(slot -> place(slotRoot, policy.runFolder(slot))),
                running.map(slot -> place(slotRoot, policy.homeFolder(slot))));
    }

    /** Whether {@code path} is one of the folders, or holds one. */
    boolean includes(AbsolutePath path) {
        return folders.stream().anyMatch(folder -> Places.path(folder.place()).isWithin(path));
    }

    private static Place place(AbsolutePath root, AbsolutePath path) {
        return new Place(path.toString(), path.toString(), root.toString(), Area.OWN);
    }
}
