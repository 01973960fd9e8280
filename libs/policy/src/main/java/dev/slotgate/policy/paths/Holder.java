package dev.slotgate.policy.paths;

import dev.slotgate.policy.FolderNames;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import dev.slotgate.schemas.AbsolutePath;
import java.util.Optional;

/** Whose folder a path lies in. */
public sealed interface Holder {
    /** In a user's tree, or in a folder of that user's slot. */
    record User(String name) implements Holder {}

    /** In the folder of a slot that the policy does not list. It may still hold the files of that slot's last user. */
    record UnlistedSlot(String name) implements Holder {}

    record Nobody() implements Holder {}

    static Holder of(AbsolutePath path, Policy policy) {
        if (policy.isPersonal()) {
            return new Nobody();
        }
        AbsolutePath users = policy.usersFolder();
        if (path.isBelow(users)) {
            return new User(path.namesBelow(users).get(0));
        }
        for (String area : FolderNames.SLOT_AREAS) {
            AbsolutePath folder = policy.slotRoot().resolve(area);
            if (path.isBelow(folder)) {
                String name = path.namesBelow(folder).get(0);
                Optional<Slot> slot = policy.slot(name);
                return slot.isPresent() ? new User(slot.get().user()) : new UnlistedSlot(name);
            }
        }
        return new Nobody();
    }
}
