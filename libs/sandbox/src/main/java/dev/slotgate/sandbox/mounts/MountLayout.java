package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step's root. A mount comes before all that lies in it.
 *
 * @param cwd the working folder, at the path that it has in this root; null for the step's home
 */
public record MountLayout(
        List<Node> nodes, List<Guard> guards, @Nullable CheckedPath cwd) {
    /** Whose files an entry holds, for the tracer. The order is that of plan.h. */
    public enum Origin {
        SANDBOX,
        HOST,
        /** A tree of the host's that every step has, where a missing file is simply missing. */
        SYSTEM
    }

    /**
     * One entry.
     *
     * @param holder the target of the fresh filesystem in which this one is created; null if it exists already
     * @param covered the inode that a target on the host must be
     */
    public record Node(
            AbsolutePath target,
            MountContent content,
            MountRights rights,
            @Nullable AbsolutePath holder,
            @Nullable CheckedPath covered,
            Origin origin) {}
}
