package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static dev.slotgate.hostfs.SystemCallException.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import jnr.constants.platform.Errno;

/** Creates, changes and lists folders that steps and other launches may be using at the same moment. */
public final class Folders {
    private static final String DRAFT_PREFIX = ".slotgate-draft-";

    /** Sticky and nothing else: no umask alters it, and no folder in use has it. */
    private static final int DRAFT_MODE = 01000;

    private static final int SETGID = 02000;
    private static final int RENAME_NOREPLACE = 1;
    private static final int DIRENT_LENGTH = 16;
    private static final int DIRENT_NAME = 19;
    private static final Object MODE_LOCK = new Object();

    private Folders() {}

    /**
     * Makes a folder that has its owner, group and mode from the moment that it has its name. Without root, a group
     * that this process is not in is replaced by its own.
     *
     * @return false if the name is taken
     */
    public static boolean create(Descriptor parent, String name, Ownership ownership) throws IOException {
        AbsolutePath path = parent.path().resolve(name);
        String draftName = DRAFT_PREFIX + UUID.randomUUID();
        byte[] draft = Linux.name(draftName);
        check(CALLS.mkdirat(parent.number(), draft, DRAFT_MODE), "create", path);
        boolean named = false;
        try (Descriptor folder = parent.child(draftName, name).orElseThrow(() -> swapped(path))) {
            handOver(folder, ownership);
            named = CALLS.renameat2(parent.number(), draft, parent.number(), Linux.name(name), RENAME_NOREPLACE) == 0;
            Errno errno = Linux.errno();
            if (!named && errno != Errno.EEXIST) {
                throw new SystemCallException("create", path, errno);
            }
            return named;
        } finally {
            if (!named) {
                CALLS.unlinkat(parent.number(), draft, Linux.AT_REMOVEDIR);
            }
        }
    }

    private static void handOver(Descriptor draft, Ownership ownership) throws IOException {
        // A step that may write the parent can put another folder under the draft's name. That one must not be chowned.
        UnixAccount self = Credentials.process();
        FileStatus status = draft.status();
        if (!status.isFolder() || status.uid() != self.uid() || (status.mode() & ~SETGID) != DRAFT_MODE) {
            throw swapped(draft.path());
        }
        long gid = self.uid() == 0 || self.isIn(ownership.gid()) ? ownership.gid() : self.gid();
        check(
                CALLS.fchownat(draft.number(), Linux.EMPTY_PATH, (int) ownership.uid(), (int) gid, Linux.AT_EMPTY_PATH),
                "set the owner of the new folder",
                draft.path());
        draft.changeMode(ownership.mode());
    }

    private static IOException swapped(AbsolutePath path) {
        return new IOException(
                "cannot create " + path + ": the new folder was replaced, or did not keep its owner and mode");
    }

    /**
     * Gives a folder the mode that {@code change} makes of its present one. Within this process no change is lost to
     * another.
     *
     * @return the mode that it had
     */
    public static int changeMode(Descriptor folder, IntUnaryOperator change) throws IOException {
        synchronized (MODE_LOCK) {
            int before = folder.status().mode();
            int after = change.applyAsInt(before);
            if (after != before) {
                folder.changeMode(after);
            }
            return before;
        }
    }

    /** Whether any entry passes the test. Links are not followed, and folders still being created are left out. */
    public static boolean anyChild(Descriptor folder, Predicate<FileStatus> test) throws IOException {
        byte[] entries = new byte[32 * 1024];
        ByteBuffer fields = ByteBuffer.wrap(entries).order(ByteOrder.nativeOrder());
        try (Descriptor listing = folder.reopen(Linux.O_DIRECTORY)) {
            long filled;
            while ((filled = check(CALLS.getdents64(listing.number(), entries, entries.length), "list", folder.path()))
                    > 0) {
                for (int at = 0; at < filled; at += Short.toUnsignedInt(fields.getShort(at + DIRENT_LENGTH))) {
                    if (child(listing, name(entries, at + DIRENT_NAME))
                            .filter(test)
                            .isPresent()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static Optional<FileStatus> child(Descriptor folder, byte[] name) {
        String text = new String(name, ISO_8859_1);
        return text.equals(".") || text.equals("..") || text.startsWith(DRAFT_PREFIX)
                ? Optional.empty()
                : FileStatus.at(folder.number(), Linux.terminated(name));
    }

    private static byte[] name(byte[] entries, int start) {
        int end = start;
        while (entries[end] != 0) {
            end++;
        }
        return Arrays.copyOfRange(entries, start, end);
    }
}
