package dev.slotgate.hostfs;

import dev.slotgate.events.Account;
import java.util.List;

/**
 * The credentials that a step runs with.
 *
 * @param groups the supplementary groups
 */
public record UnixAccount(String name, long uid, long gid, List<Long> groups) {
    public UnixAccount {
        groups = List.copyOf(groups);
    }

    public static UnixAccount of(Account account) {
        return new UnixAccount(account.getName(), account.getUid(), account.getGid(), account.getGroups());
    }

    public boolean isIn(long group) {
        return gid == group || groups.contains(group);
    }

    /** Whether it has root's uid or is in root's group. */
    public boolean hasRootsIds() {
        return uid == 0 || isIn(0);
    }
}
