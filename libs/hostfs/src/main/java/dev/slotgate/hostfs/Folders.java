package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static dev.slotgate.hostfs.SystemCallException.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import jnr.constants.platform.Errno;

/** Creates, changes and lists folders that steps and other launches may be using at the same moment. */
public final class Folders {
    /** Sticky and nothing else: no umask alters it, and no folder in use has it. */
    private static final int DRAFT_MODE = 01000;

    private static final int SETGID = 02000;
    private static final Object MODE_LOCK = new Object();

    private Folders() {}

    /**
     * Makes a folder that has its owner, group and mode from the moment that it has its name. See {@link
     * Credentials#attainable} for the group that it gets.
     *
     * @return false if the name is taken
     */
    public static boolean create(Descriptor parent, String name, Ownership ownership, Drafts drafts)
            throws IOException {
        return drafts.withName(parent, draftName -> createAs(draftName, parent, name, ownership));
    }

    private static boolean createAs(String draftName, Descriptor parent, String name, Ownership ownership)
            throws IOException {
        AbsolutePath path = parent.path().resolve(name);
        byte[] draft = Linux.name(draftName);
        check(CALLS.mkdirat(parent.number(), draft, DRAFT_MODE), "create", path);
        boolean named = false;
        try (Descriptor folder = parent.child(draftName, name).orElseThrow(() -> swapped(path))) {
            handOver(folder, ownership);
            named = CALLS.renameat2(parent.number(), draft, parent.number(), Linux.name(name), Linux.RENAME_NOREPLACE)
                    == 0;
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
        draft.handOver(ownership);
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
            int before = folder.mode();
            int after = change.applyAsInt(before);
            if (after != before) {
                folder.changeMode(after);
            }
            return before;
        }
    }

    /** Whether any entry passes the test. Links are not followed, and folders still being created are left out. */
    public static boolean anyChild(Descriptor folder, Predicate<FileStatus> test) throws IOException {
        try (FolderListing listing = new FolderListing(folder)) {
            for (byte[] name = listing.next(); name != null; name = listing.next()) {
                if (!new String(name, ISO_8859_1).startsWith(Drafts.PREFIX)
                        && FileStatus.at(folder.number(), Linux.terminated(name))
                                .filter(test)
                                .isPresent()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The names of a folder's entries that pass the test, spelt as {@link Text#decode} does. */
    public static List<String> names(Descriptor folder, Predicate<String> test) throws IOException {
        List<String> names = new ArrayList<>();
        try (FolderListing listing = new FolderListing(folder)) {
            for (byte[] name = listing.next(); name != null; name = listing.next()) {
                Optional.of(Text.decode(name)).filter(test).ifPresent(names::add);
            }
        }
        return names;
    }

    /** Gives an entry another name in its folder, which must be free. False if there is no such entry. */
    public static boolean rename(Descriptor folder, String from, String to) throws IOException {
        int at = folder.number();
        return found(
                CALLS.renameat2(at, Linux.name(from), at, Linux.name(to), Linux.RENAME_NOREPLACE),
                "rename",
                folder,
                from);
    }

    /** Removes an entry that is not a folder; a link is removed itself. False if there is no such entry. */
    public static boolean unlink(Descriptor folder, String name) throws IOException {
        return found(CALLS.unlinkat(folder.number(), Linux.name(name), 0), "remove", folder, name);
    }

    /** Removes an empty folder. False if there is no such entry. */
    public static boolean removeEmpty(Descriptor parent, String name) throws IOException {
        return found(CALLS.unlinkat(parent.number(), Linux.name(name), Linux.AT_REMOVEDIR), "remove", parent, name);
    }

    private static boolean found(int result, String action, Descriptor folder, String name) throws IOException {
        Errno errno = Linux.errno();
        if (result < 0 && errno != Errno.ENOENT) {
            throw new SystemCallException(action, folder.path().resolve(name), errno);
        }
        return result == 0;
    }
}
