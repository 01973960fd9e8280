package dev.slotgate.sandbox.calls;

import dev.slotgate.schemas.Keyword;

/** What a failed call set out to do. The order is that of evidence.h. */
public enum Operation implements Keyword {
    READ,
    /** Opening a folder. */
    LIST,
    /** Opening for writing, or truncating. */
    WRITE,
    /** Opening a missing file with O_CREAT, or mknod. */
    CREATE,
    EXECUTE,
    STAT,
    ACCESS,
    READLINK,
    CHDIR,
    MKDIR,
    REMOVE,
    RENAME,
    LINK,
    SYMLINK,
    CHMOD,
    CHOWN,
    UTIME,
    XATTR,
    WATCH,
    /** Connecting, or sending to an address. */
    CONNECT,
    BIND,
    /** A system call that is never allowed. */
    CALL
}
