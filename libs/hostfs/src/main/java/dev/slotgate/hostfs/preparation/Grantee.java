package dev.slotgate.hostfs.preparation;

import dev.slotgate.events.Area;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.UnixAccount;

/**
 * The account that folders are prepared for, and who gets the new ones.
 *
 * @param serviceUid owns every new folder; only its folders are ever repaired
 * @param ownGid the group of new folders in the owner's own areas
 * @param sharedGid the group of all other new folders
 */
public record Grantee(UnixAccount account, long serviceUid, long ownGid, long sharedGid) {
    boolean isSlot() {
        return account.uid() != serviceUid;
    }

    // The app account's folders get the same groups as a slot's, so that they can be repaired for a slot later.
    Ownership newFolder(Area area, Role role) {
        int mode = !isSlot() ? 0755 : role == Role.TARGET ? 02770 : 02750;
        return new Ownership(serviceUid, area == Area.OWN ? ownGid : sharedGid, mode);
    }
}
