package dev.slotgate.hostfs;

/** The owner, group and mode that a new folder gets. */
public record Ownership(long uid, long gid, int mode) {
    /** Whether the mode bits let {@code account} through a folder made like this. */
    public boolean admits(UnixAccount account) {
        int search = account.uid() == uid ? 0100 : account.isIn(gid) ? 0010 : 0001;
        return (mode & search) != 0;
    }
}
