package dev.slotgate.hostfs.folders;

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
 * The folders that Slotgate keeps for one request's owner, so that they are the same whichever service makes them.
 *
 * @param folders created where missing, parents first
 * @param own of a folder that is for this owner alone
 * @param passage of a folder that holds several owners' folders
 */
public record OwnerLayout(Grantee grantee, List<Folder> folders, Ownership own, Ownership passage) {
    private static final int PUBLIC = 0755;
    private static final int PASSAGE = 0711;
    private static final int PRIVATE = 02770;

    public record Folder(Place place, Ownership ownership) {}

    public static OwnerLayout of(Approved approved, Policy policy) {
        UnixAccount account = UnixAccount.of(approved.getAccount());
        long uid = policy.service().uid();
        long gid = policy.service().gid();
        Optional<String> owner = Optional.ofNullable(approved.getOwner());
        // The owner's slot sets the group even when the app account runs, which gets in as the folders' owner.
        Optional<Slot> held = policy.slot(account.name()).or(() -> owner.flatMap(policy::slotOf));
        long ownGid = held.map(Slot::gid).orElse(gid);
        Ownership passage = new Ownership(uid, gid, PASSAGE);
        Ownership own = new Ownership(uid, ownGid, PRIVATE);

        AbsolutePath workspace = policy.workspace();
        AbsolutePath slotRoot = policy.slotRoot();
        List<Folder> folders = new ArrayList<>();
        folders.add(new Folder(place(workspace, workspace), new Ownership(uid, gid, PUBLIC)));
        folders.add(new Folder(place(workspace, policy.usersFolder()), passage));
        owner.ifPresent(user -> folders.add(new Folder(place(workspace, policy.tree(user)), own)));
        folders.add(new Folder(place(slotRoot, slotRoot), passage));
        held.ifPresent(slot -> {
            for (AbsolutePath folder :
                    List.of(policy.runFolder(slot), policy.stateFolder(slot), policy.homeFolder(slot))) {
                folders.add(new Folder(place(slotRoot, folder.parent().orElseThrow()), passage));
                folders.add(new Folder(place(slotRoot, folder), own));
            }
        });
        Grantee grantee = new Grantee(account, uid, ownGid, policy.sharedGid());
        return new OwnerLayout(grantee, policy.isPersonal() ? List.of() : List.copyOf(folders), own, passage);
    }

    /** Whether {@code path} is one of the folders, or holds one. */
    public boolean includes(AbsolutePath path) {
        return folders.stream()
                .anyMatch(folder -> AbsolutePath.of(folder.place().getPath()).isWithin(path));
    }

    /** A place that Slotgate names itself. */
    public static Place place(AbsolutePath root, AbsolutePath path) {
        return new Place(path.toString(), path.toString(), root.toString(), Area.OWN);
    }
}
