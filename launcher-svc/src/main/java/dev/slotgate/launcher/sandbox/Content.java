package dev.slotgate.launcher.sandbox;

import dev.slotgate.hostfs.CheckedPath;
import java.util.Map;

/** What stands at a path of a step's root. */
sealed interface Content {
    /** Holds mount points. It can be passed but not listed, as a listing would pass for the host's folder. */
    Content SCAFFOLD = new Filesystem("tmpfs", Map.of("mode", "0111"));

    /**
     * The host's file or folder, with its submounts.
     *
     * @param isPublic shows only what any user may read, and no submount; see {@link PublicTrees}
     */
    record Bind(CheckedPath source, boolean isPublic) implements Content {}

    record Filesystem(String type, Map<String, String> options) implements Content {}

    @SuppressWarnings("ArrayRecordComponent")
    record File(int mode, byte[] bytes) implements Content {}

    record Link(String text) implements Content {}

    /** An empty folder in a scaffold. */
    record Folder() implements Content {}

    /** Has mode 0, so that reading it is an error rather than nothing. */
    static Content mask(boolean directory) {
        return directory ? new Filesystem("tmpfs", Map.of("mode", "0")) : new File(0, new byte[0]);
    }
}
