package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;

import java.io.IOException;
import java.util.Arrays;
import jnr.constants.platform.Errno;

/**
 * Asks the kernel what an account may do, so that ACLs, read-only mounts and immutable files all count. As root, the
 * calling thread takes on the account's file-system identity for the length of one call; no other thread is affected.
 * Where the kernel cannot be asked as the account, the inode's owner and mode decide.
 */
public final class Credentials {
    private static final int NGROUPS_MAX = 65536;
    private static final int[] OWN_GROUPS = ownGroups();
    private static final UnixAccount PROCESS = new UnixAccount(
            "Slotgate",
            Integer.toUnsignedLong(Linux.JNR.geteuid()),
            Integer.toUnsignedLong(Linux.JNR.getegid()),
            Arrays.stream(OWN_GROUPS).mapToObj(Integer::toUnsignedLong).toList());

    private Credentials() {}

    /** The account that this process runs as. */
    public static UnixAccount process() {
        return PROCESS;
    }

    /** Without root, only this process's own account can be asked about. */
    public static boolean canProve(UnixAccount account) {
        return PROCESS.uid() == 0 || PROCESS.uid() == account.uid();
    }

    /** What a new inode can be given: without CAP_CHOWN, a group that this process is not in becomes its own. */
    public static Ownership attainable(Ownership wanted) {
        return Capability.CHOWN.isHeld() || PROCESS.isIn(wanted.gid())
                ? wanted
                : new Ownership(wanted.uid(), PROCESS.gid(), wanted.mode());
    }

    /** Whether {@code account} has this permission on the inode itself, whatever the folders above it say. */
    public static boolean permit(UnixAccount account, Permission permission, Descriptor inode) throws IOException {
        if (account.equals(PROCESS) || (account.uid() == PROCESS.uid() && !Capability.overridesModes())) {
            return granted(access(inode.number(), permission.bits), inode);
        }
        if (PROCESS.uid() == 0) {
            return granted(accessAs(account, inode.number(), permission.bits), inode);
        }
        // What stops even this process, such as a read-only mount, stops the account too.
        FileStatus status = inode.status();
        return new Ownership(status.uid(), status.gid(), status.mode()).allows(account, permission)
                && granted(access(inode.number(), permission.bits), inode);
    }

    private static boolean granted(int errno, Descriptor inode) throws IOException {
        if (errno == 0) {
            return true;
        }
        return switch (Errno.valueOf(errno)) {
            case EACCES, EPERM, EROFS, ETXTBSY -> false;
            default -> throw new SystemCallException("check access to", inode.path(), Errno.valueOf(errno));
        };
    }

    private static int accessAs(UnixAccount account, int inode, int bits) throws IOException {
        int[] groups = account.groups().stream().mapToInt(Long::intValue).toArray();
        int errno = -1;
        boolean restored;
        try {
            if (become((int) account.uid(), (int) account.gid(), groups)) {
                errno = access(inode, bits);
            }
        } finally {
            restored = become((int) PROCESS.uid(), (int) PROCESS.gid(), OWN_GROUPS);
        }
        if (errno < 0) {
            throw new IOException("cannot act as " + account.name() + ": the kernel refused its uid, gid or groups");
        }
        if (!restored) {
            throw new IllegalStateException("this thread could not take back its own identity from " + account.name());
        }
        return errno;
    }

    // The C library's setgroups would change every thread. The other two report no error, so each is read back.
    private static boolean become(int uid, int gid, int[] groups) {
        boolean grouped = CALLS.syscall(Linux.SYS_SETGROUPS, groups.length, groups) == 0;
        CALLS.setfsgid(gid);
        CALLS.setfsuid(uid);
        return grouped && CALLS.setfsgid(-1) == gid && CALLS.setfsuid(-1) == uid;
    }

    private static int access(int inode, int bits) {
        long flags = Linux.AT_EMPTY_PATH | Linux.AT_EACCESS;
        return CALLS.syscall(Linux.SYS_FACCESSAT2, inode, Linux.EMPTY_PATH, bits, flags) == 0 ? 0 : Linux.JNR.errno();
    }

    private static int[] ownGroups() {
        int[] groups = new int[NGROUPS_MAX];
        return Arrays.copyOf(groups, CALLS.getgroups(groups.length, groups));
    }
}
