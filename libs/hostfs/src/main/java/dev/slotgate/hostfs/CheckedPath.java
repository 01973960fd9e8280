package dev.slotgate.hostfs;

import dev.slotgate.schemas.AbsolutePath;

/**
 * A file or folder that was opened and checked, described so that another process can open that very inode again.
 *
 * @param path its name as the policy and the request spell it
 * @param realPath its name without any link; it differs from {@code path} where a root is reached through one
 */
public record CheckedPath(AbsolutePath path, AbsolutePath realPath, long device, long inode, boolean directory) {
    /** Whether {@code status} is of this very inode. */
    public boolean is(FileStatus status) {
        return status.device() == device && status.inode() == inode;
    }
}
