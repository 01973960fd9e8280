package dev.slotgate.hostfs;

/** The owner, group and mode that a new folder gets. */
public record Ownership(long uid, long gid, int mode) {
    /** Whether the mode bits let {@code account} through a folder made like this. */
    public boolean admits(UnixAccount account) {
        return allows(account, Permission.ENTER);
    }

    public boolean allows(UnixAccount account, Permission permission) {
        int held = mode >> (account.uid() == uid ? 6 : account.isIn(gid) ? 3 : 0);
        return (held & permission.bits) == permission.bits;
    }
}
