package dev.slotgate.hostfs;

import java.util.Optional;

/** Looks at the host by name, in order to explain something. The answer is never a reason to allow anything. */
public final class HostFiles {
    private HostFiles() {}

    /** What is at an absolute path, whose last name is not followed if it is a link. */
    public static Optional<FileStatus> at(byte[] path) {
        return FileStatus.at(Linux.AT_FDCWD, Linux.terminated(path));
    }
}
