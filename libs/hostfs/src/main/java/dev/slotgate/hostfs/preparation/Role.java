package dev.slotgate.hostfs.preparation;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Folders;
import java.io.IOException;
import java.util.function.IntUnaryOperator;

/** Why a folder is in a plan. Where it is there for several reasons, the last in this order counts. */
enum Role {
    /** It only has to exist. */
    PROVIDED,
    /** The account has to pass through it. */
    ANCESTOR,
    /** The account has to write it. */
    TARGET;

    private static final int GROUP_SEARCH = 0010;
    private static final int SETGID_GROUP_ALL = 02070;
    private static final int OTHERS_ALL = 0007;
    private static final int STICKY = 01000;

    /** What a slot needs done to the mode of a service-owned folder in this role. */
    IntUnaryOperator repair(Descriptor folder) throws IOException {
        return switch (this) {
            case PROVIDED -> IntUnaryOperator.identity();
            case ANCESTOR -> mode -> mode | GROUP_SEARCH;
            case TARGET -> {
                // Write permission on a folder would otherwise let the slot rename or remove what root put there.
                boolean guard =
                        (folder.status().mode() & STICKY) == 0 && Folders.anyChild(folder, child -> child.uid() == 0);
                yield mode -> (mode | SETGID_GROUP_ALL | (guard ? STICKY : 0)) & ~OTHERS_ALL;
            }
        };
    }
}
