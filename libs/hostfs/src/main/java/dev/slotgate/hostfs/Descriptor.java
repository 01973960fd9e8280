package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.AT_FDCWD;
import static dev.slotgate.hostfs.Linux.CALLS;
import static dev.slotgate.hostfs.Linux.O_CLOEXEC;
import static dev.slotgate.hostfs.Linux.O_PATH;
import static dev.slotgate.hostfs.SystemCallException.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import jnr.constants.platform.Errno;

/**
 * Holds one inode, whatever becomes of its name, and keeps its number from being used again. Opening one neither
 * blocks nor has an effect, even on a FIFO or a device, and no child process inherits it.
 */
public final class Descriptor implements AutoCloseable {
    private final AtomicInteger number;
    private final AbsolutePath path;
    private final AbsolutePath realPath;

    private Descriptor(int number, AbsolutePath path, AbsolutePath realPath) {
        this.number = new AtomicInteger(number);
        this.path = path;
        this.realPath = realPath;
    }

    /** Opens a path that only the administrator controls, following links. Empty if this process finds nothing there. */
    public static Optional<Descriptor> openRoot(AbsolutePath root) throws IOException {
        int direct = Links.openDirect(root);
        if (direct >= 0 || Linux.errno() == Errno.ENOENT) {
            return opened(direct, root, root);
        }
        AbsolutePath realPath = Links.followEach(root);
        return opened(CALLS.openat(AT_FDCWD, Linux.name(root.toString()), O_PATH | O_CLOEXEC, 0), root, realPath);
    }

    /** As {@link #openRoot}, but a link that leads round in a circle leads to nothing. */
    public static Optional<Descriptor> openUnlessLooping(AbsolutePath path) throws IOException {
        try {
            return openRoot(path);
        } catch (SystemCallException e) {
            if (e.isLoop()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Opens one entry of this folder; a link is opened as itself. Empty if this process finds nothing there. */
    public Optional<Descriptor> child(String name) throws IOException {
        return child(name, name);
    }

    /** Opens the entry {@code name}, which is about to be renamed to {@code knownAs}. */
    Optional<Descriptor> child(String name, String knownAs) throws IOException {
        AbsolutePath childPath = path.resolve(knownAs);
        if (name.contains("/") || !childPath.isBelow(path) || !childPath.name().equals(knownAs)) {
            throw new IllegalArgumentException("not a file name: \"" + name + "\"");
        }
        return child(name.getBytes(UTF_8), knownAs);
    }

    Optional<Descriptor> child(byte[] name, String knownAs) throws IOException {
        int flags = O_PATH | Linux.O_NOFOLLOW | O_CLOEXEC;
        int opened = CALLS.openat(number(), Linux.terminated(name), flags, 0);
        return opened(opened, path.resolve(knownAs), realPath.resolve(knownAs));
    }

    /** Opens a folder in this one by the bytes of its name. A link is an error, and so is a mount point. */
    Descriptor subfolder(byte[] name) throws IOException {
        String spelt = Text.decode(name);
        AbsolutePath childPath = path.resolve(spelt);
        int resolve = Linux.RESOLVE_NO_XDEV | Linux.RESOLVE_NO_SYMLINKS;
        long opened =
                check(Linux.openPath(number(), Linux.terminated(name), Linux.O_DIRECTORY, resolve), "enter", childPath);
        return new Descriptor((int) opened, childPath, realPath.resolve(spelt));
    }

    /** Makes a file without a name on this folder's file system. */
    Descriptor unnamedFile() throws IOException {
        int flags = Linux.O_TMPFILE | Linux.O_RDWR | O_CLOEXEC;
        long opened = check(CALLS.openat(number(), Linux.name("."), flags, 0600), "make an O_TMPFILE file in", path);
        return new Descriptor((int) opened, path, realPath);
    }

    private static Optional<Descriptor> opened(int number, AbsolutePath path, AbsolutePath realPath)
            throws IOException {
        if (number >= 0) {
            return Optional.of(new Descriptor(number, path, realPath));
        }
        Errno errno = Linux.errno();
        // A file server may close to root what it opens to the account, so there EACCES does not mean "out of reach".
        boolean missing = switch (errno) {
            case ENOENT, ENOTDIR, ENAMETOOLONG -> true;
            case EACCES -> Credentials.process().uid() != 0;
            default -> false;
        };
        if (!missing) {
            throw new SystemCallException("open", path, errno);
        }
        return Optional.empty();
    }

    /** The name by which this was opened. */
    public AbsolutePath path() {
        return path;
    }

    public FileStatus status() throws IOException {
        return FileStatus.at(number(), Linux.EMPTY_PATH)
                .orElseThrow(() -> new SystemCallException("examine", path, Linux.errno()));
    }

    public CheckedPath checked() throws IOException {
        FileStatus status = status();
        return new CheckedPath(path, realPath, status.device(), status.inode(), status.isFolder());
    }

    /** Opens the content of this regular file. */
    public FileContent read() throws IOException {
        return read(Long.MAX_VALUE);
    }

    /** Opens the first {@code limit} bytes of this regular file. */
    public FileContent read(long limit) throws IOException {
        FileStatus status = status();
        if (status.type() != FileStatus.Type.FILE) {
            throw new IOException("cannot read " + path + ": not a regular file");
        }
        // Without O_NONBLOCK, whoever holds a lease on the file could stall the call.
        return new FileContent(reopen(Linux.O_NONBLOCK | Linux.O_NOCTTY), Math.min(limit, status.size()));
    }

    /** The mode, with the owning group's own rights where an ACL puts its mask. */
    public int mode() throws IOException {
        int mode = status().mode();
        return AccessList.of(this)
                .map(list -> withGroupBits(mode, list.groupRights()))
                .orElse(mode);
    }

    /** Sets what {@link #mode} returns. Those whom an ACL names get no more than they had. */
    void changeMode(int mode) throws IOException {
        Optional<AccessList> list = AccessList.of(this);
        if (list.isEmpty()) {
            chmod(mode);
            return;
        }
        list.get().spelledOut().withGroupRights(groupBits(mode)).writeTo(this);
        chmod(withGroupBits(mode, groupBits(status().mode())));
    }

    private static int groupBits(int mode) {
        return (mode >> 3) & 07;
    }

    private static int withGroupBits(int mode, int bits) {
        return (mode & ~070) | (bits << 3);
    }

    private void chmod(int mode) throws IOException {
        check(Linux.JNR.chmod(procLink(), mode), "change the mode of", path);
    }

    /** Only for an inode that is new. See {@link Credentials#attainable} for the group that it gets. */
    void handOver(Ownership wanted) throws IOException {
        Ownership ownership = Credentials.attainable(wanted);
        int uid = (int) ownership.uid();
        int gid = (int) ownership.gid();
        check(CALLS.fchownat(number(), Linux.EMPTY_PATH, uid, gid, Linux.AT_EMPTY_PATH), "set the owner of", path);
        // This opens an inherited ACL's mask first, so that those whom it names get what its folder means them to.
        chmod(ownership.mode());
        if (mode() != ownership.mode()) {
            changeMode(ownership.mode());
        }
    }

    /** The same inode, open for reading. */
    Descriptor reopen(int flags) throws IOException {
        long reopened = check(CALLS.openat(AT_FDCWD, Linux.name(procLink()), flags | O_CLOEXEC, 0), "read", path);
        return new Descriptor((int) reopened, path, realPath);
    }

    /** Leads to this very inode, for the calls that take no O_PATH descriptor. */
    String procLink() {
        return "/proc/self/fd/" + number();
    }

    int number() {
        int open = number.get();
        if (open < 0) {
            throw new IllegalStateException("the descriptor of " + path + " is closed");
        }
        return open;
    }

    @Override
    public void close() {
        int open = number.getAndSet(-1);
        if (open >= 0) {
            Linux.JNR.close(open);
        }
    }
}
