package dev.slotgate.launcher.sandbox;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step's root, parents before children.
 *
 * @param cwd the working folder, at the path that it has in this root; null for the step's home
 */
record Layout(List<Node> nodes, @Nullable CheckedPath cwd) {
    /** Whose files an entry holds, for the tracer. The order is that of plan.h. */
    enum Origin {
        SANDBOX,
        HOST,
        /** A tree of the host's that every step has, where a missing file is simply missing. */
        SYSTEM
    }

    /**
     * One entry.
     *
     * @param holder the index of the fresh filesystem in which the target is created, or {@link #ON_HOST}
     * @param checked the inode that a bind's source, and a target on the host, must be
     */
    record Node(
            AbsolutePath target,
            Content content,
            Exposure exposure,
            int holder,
            @Nullable CheckedPath checked,
            Origin origin) {
        /** The target exists already, in a tree of the host's. */
        static final int ON_HOST = -1;
    }
}
