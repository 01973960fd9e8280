package dev.slotgate.hostfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import jnr.constants.platform.Errno;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;
import jnr.posix.POSIX;
import jnr.posix.POSIXFactory;

/** The system calls and constants that this library uses, for x86-64 and aarch64. */
final class Linux {
    private static final boolean ARM = isArm();

    static final int O_RDWR = 02;
    static final int O_NOCTTY = 0400;
    static final int O_NONBLOCK = 04000;
    static final int O_DIRECTORY = ARM ? 040000 : 0200000;
    static final int O_NOFOLLOW = ARM ? 0100000 : 0400000;
    static final int O_CLOEXEC = 02000000;
    static final int O_PATH = 010000000;
    static final int O_TMPFILE = 020000000 | O_DIRECTORY;

    static final int AT_FDCWD = -100;
    static final int AT_SYMLINK_NOFOLLOW = 0x100;
    static final int AT_EACCESS = 0x200;
    static final int AT_REMOVEDIR = 0x200;
    static final int AT_SYMLINK_FOLLOW = 0x400;
    static final int AT_EMPTY_PATH = 0x1000;

    static final int RENAME_NOREPLACE = 1;
    static final int RESOLVE_NO_XDEV = 0x01;
    static final int RESOLVE_NO_SYMLINKS = 0x04;

    static final long SYS_SETGROUPS = ARM ? 159 : 116;
    static final long SYS_OPENAT2 = 437;
    static final long SYS_FACCESSAT2 = 439;
    static final long SYS_LANDLOCK_CREATE_RULESET = 444;

    static final int PATH_MAX = 4096;
    static final byte[] EMPTY_PATH = {0};

    static final POSIX JNR = POSIXFactory.getNativePOSIX();
    static final Calls CALLS = LibraryLoader.create(Calls.class)
            .failImmediately()
            .load(Platform.getNativePlatform().getStandardCLibraryName());

    /** What jnr-posix lacks. Names are bytes that end in NUL, because its strings are encoded by the locale. */
    public interface Calls {
        int openat(int folder, @In byte[] name, int flags, int mode);

        int statx(int folder, @In byte[] name, int flags, int mask, @Out byte[] status);

        int mkdirat(int folder, @In byte[] name, int mode);

        int fchownat(int folder, @In byte[] name, int uid, int gid, int flags);

        int renameat2(int fromFolder, @In byte[] from, int toFolder, @In byte[] to, int flags);

        int linkat(int fromFolder, @In byte[] from, int toFolder, @In byte[] to, int flags);

        int unlinkat(int folder, @In byte[] name, int flags);

        long readlinkat(int folder, @In byte[] name, @Out byte[] target, long size);

        long getdents64(int folder, @Out byte[] entries, long size);

        long getxattr(@In byte[] path, @In byte[] name, @Out byte[] value, long size);

        int setxattr(@In byte[] path, @In byte[] name, @In byte[] value, long size, int flags);

        int fcntl(int descriptor, int command, int argument);

        int inotify_init1(int flags);

        int inotify_add_watch(int instance, @In byte[] path, int mask);

        int clock_gettime(int clock, @Out long[] time);

        int getgroups(int size, @Out int[] groups);

        int setfsuid(int uid);

        int setfsgid(int gid);

        long syscall(long setgroups, long size, @In int[] groups);

        long syscall(long landlockCreateRuleset, long attributes, long size, long flags);

        long syscall(long faccessat2, long folder, @In byte[] name, long mode, long flags);

        long syscall(long openat2, long folder, @In byte[] name, @In long[] how, long size);
    }

    private Linux() {}

    /** Opens with O_PATH, under the given RESOLVE rules. */
    static int openPath(int folder, byte[] name, int flags, int resolve) {
        long[] how = {O_PATH | O_CLOEXEC | flags, 0, resolve};
        return (int) CALLS.syscall(SYS_OPENAT2, folder, name, how, (long) how.length * Long.BYTES);
    }

    /** Why this thread's last call failed. */
    static Errno errno() {
        return Errno.valueOf(JNR.errno());
    }

    static byte[] name(String name) {
        return terminated(name.getBytes(UTF_8));
    }

    static byte[] terminated(byte[] name) {
        return Arrays.copyOf(name, name.length + 1);
    }

    private static boolean isArm() {
        Platform platform = Platform.getNativePlatform();
        Platform.CPU cpu = platform.getCPU();
        if (platform.getOS() != Platform.OS.LINUX || (cpu != Platform.CPU.X86_64 && cpu != Platform.CPU.AARCH64)) {
            throw new IllegalStateException("Slotgate needs Linux on x86-64 or aarch64, not " + platform.getName());
        }
        return cpu == Platform.CPU.AARCH64;
    }
}
