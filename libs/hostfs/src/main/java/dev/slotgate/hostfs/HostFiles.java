package dev.slotgate.hostfs;

import dev.slotgate.schemas.AbsolutePath;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/** Looks at the host by name, in order to explain something. The answer is never a reason to allow anything. */
public final class HostFiles {
    private HostFiles() {}

    public static Optional<FileStatus> at(AbsolutePath path) {
        return at(path.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** What is at an absolute path, whose last name is not followed if it is a link. */
    public static Optional<FileStatus> at(byte[] path) {
        return FileStatus.at(Linux.AT_FDCWD, Linux.terminated(path));
    }

    /** False too if this process may not see the extended attribute. */
    public static boolean hasAttribute(Path file, String name) {
        return Linux.CALLS.getxattr(Linux.name(file.toString()), Linux.name(name), new byte[0], 0) >= 0;
    }
}
