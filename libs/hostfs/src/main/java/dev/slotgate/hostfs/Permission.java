package dev.slotgate.hostfs;

/** What an account may want of an inode. */
public enum Permission {
    READ(4),
    WRITE(2),
    /** To pass through a folder. */
    ENTER(1),
    /** To create and remove a folder's entries. */
    FILL(3);

    final int bits;

    Permission(int bits) {
        this.bits = bits;
    }
}
