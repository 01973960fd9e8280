package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import java.util.Arrays;
import java.util.Map;

/** What stands at a path of a step's root. */
public sealed interface MountContent {
    /** Holds mount points. It can be passed but not listed, as a listing would pass for the host's folder. */
    MountContent SCAFFOLD = new Filesystem("tmpfs", Map.of("mode", "0111"));

    /**
     * The host's file or folder, with its submounts.
     *
     * @param isPublic shows only what any user may read, and no submount; see {@link PublicTrees}
     */
    record Bind(CheckedPath source, boolean isPublic) implements MountContent {}

    record Filesystem(String type, Map<String, String> options) implements MountContent {}

    @SuppressWarnings("ArrayRecordComponent")
    record File(int mode, byte[] bytes) implements MountContent {
        @Override
        public boolean equals(Object other) {
            return other instanceof File file && mode == file.mode && Arrays.equals(bytes, file.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }
    }

    record Link(String text) implements MountContent {}

    /** An empty folder in a scaffold. */
    record Folder() implements MountContent {}

    /** Has mode 0, so that reading it is an error rather than nothing. */
    static MountContent mask(boolean directory) {
        return directory ? new Filesystem("tmpfs", Map.of("mode", "0")) : new File(0, new byte[0]);
    }
}
