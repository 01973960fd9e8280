package dev.slotgate.standalone.state;

import dev.slotgate.client.SlotgateHome;
import java.nio.file.Path;
import java.util.Optional;

/** Names a full disk. What fails on one, such as unpacking a library or rolling a log, blames something else. */
public final class DiskSpace {
    private static final long LEAST_BYTES = 8L << 20;

    private DiskSpace() {}

    public static Optional<String> shortage(Path folder) {
        long free = folder.toFile().getUsableSpace();
        return free >= LEAST_BYTES
                ? Optional.empty()
                : Optional.of("the disk that holds %s is full (%d KiB free): make room, or move that folder and set %s"
                        .formatted(folder, free >> 10, SlotgateHome.VARIABLE));
    }
}
