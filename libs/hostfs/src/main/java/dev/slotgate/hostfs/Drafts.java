package dev.slotgate.hostfs;

import java.io.IOException;
import java.util.UUID;

/** Hands out the names that new files and folders have for a moment, and which a crash would leave behind. */
public interface Drafts {
    String PREFIX = ".slotgate-draft-";

    Drafts UNRECORDED = (folder, use) -> use.apply(PREFIX + UUID.randomUUID());

    /** Does something under a name, and leaves nothing there, whether it returns or throws. */
    @FunctionalInterface
    interface Use {
        boolean apply(String name) throws IOException;
    }

    /** Lends {@code use} a name that is free in {@code folder}, and passes its answer on. */
    boolean withName(Descriptor folder, Use use) throws IOException;
}
