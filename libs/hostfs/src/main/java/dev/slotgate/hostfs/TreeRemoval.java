package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.UUID;
import jnr.constants.platform.Errno;
import org.jspecify.annotations.Nullable;

/**
 * Removes a tree that a step has made, and may still be writing. It follows no link and enters no mount. It never goes
 * more than two folders down: what lies deeper is moved to the top and met there, so that any depth takes four
 * descriptors and no recursion.
 */
public final class TreeRemoval {
    private static final int OWNER_ALL = 0700;

    private int effortLeft;
    private boolean progressed;
    private @Nullable IOException failure;

    private interface Visitor {
        void visit(byte[] name) throws IOException;
    }

    private TreeRemoval(int effort) {
        this.effortLeft = effort;
    }

    /**
     * Removes an entry of any type, and all that it holds.
     *
     * @param effort how many entries to look at before giving way
     * @return false if there is more to do, which another call takes up
     * @throws IOException if something cannot be removed, once all else is
     */
    public static boolean remove(Descriptor parent, String name, int effort) throws IOException {
        return new TreeRemoval(effort).run(parent, name.getBytes(UTF_8));
    }

    private boolean run(Descriptor parent, byte[] name) throws IOException {
        while (!removeIfEmpty(parent, name)) {
            if (effortLeft <= 0) {
                return false;
            }
            effortLeft--;
            progressed = false;
            failure = null;
            try (Descriptor top = enter(parent, name)) {
                forEachFullFolder(top, child -> dissolve(top, child));
            }
            if (!progressed && failure != null) {
                throw failure;
            }
        }
        return true;
    }

    private void dissolve(Descriptor top, byte[] name) throws IOException {
        try (Descriptor folder = enter(top, name)) {
            forEachFullFolder(folder, child -> hoist(folder, child, top));
        }
        progressed |= removeIfEmpty(top, name);
    }

    private void hoist(Descriptor folder, byte[] name, Descriptor top) throws IOException {
        // Moving a folder rewrites its "..", which takes write permission on it.
        try (Descriptor moved = enter(folder, name)) {
            byte[] fresh = Linux.name(UUID.randomUUID().toString());
            SystemCallException.check(
                    CALLS.renameat2(
                            folder.number(), Linux.terminated(name), top.number(), fresh, Linux.RENAME_NOREPLACE),
                    "remove",
                    moved.path());
            progressed = true;
        }
    }

    /** Removes a folder's entries, and hands over those that are folders with something in them. */
    private void forEachFullFolder(Descriptor folder, Visitor visitor) throws IOException {
        try (FolderListing listing = new FolderListing(folder)) {
            for (byte[] name = listing.next(); name != null && effortLeft > 0; name = listing.next()) {
                effortLeft--;
                try {
                    if (removeIfEmpty(folder, name)) {
                        progressed = true;
                    } else {
                        visitor.visit(name);
                    }
                } catch (IOException e) {
                    failure = e;
                }
            }
        }
    }

    /** False for a folder that holds something. */
    private static boolean removeIfEmpty(Descriptor folder, byte[] name) throws IOException {
        byte[] entry = Linux.terminated(name);
        if (CALLS.unlinkat(folder.number(), entry, 0) == 0
                || (Linux.errno() == Errno.EISDIR && CALLS.unlinkat(folder.number(), entry, Linux.AT_REMOVEDIR) == 0)) {
            return true;
        }
        Errno errno = Linux.errno();
        return switch (errno) {
            case ENOENT -> true;
            case ENOTEMPTY, EEXIST -> false;
            default -> throw new SystemCallException("remove", folder.path().resolve(Text.decode(name)), errno);
        };
    }

    /** A step that ran as this process's own account may have closed its folders to it. */
    private static Descriptor enter(Descriptor parent, byte[] name) throws IOException {
        Descriptor folder = parent.subfolder(name);
        try {
            if (!Capability.DAC_OVERRIDE.isHeld()) {
                Folders.changeMode(folder, mode -> mode | OWNER_ALL);
            }
            return folder;
        } catch (IOException e) {
            folder.close();
            throw e;
        }
    }
}
