package dev.slotgate.unprivileged;

import java.io.IOException;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;

/** This process's ids. The C library changes them for every thread at once. */
final class Privileges {
    /** As -1 in 16 bits it is no account's, so no other process shares it. Unlike a higher id it exists in a container too. */
    private static final int UNUSED_ID = 65_535;

    public interface Libc {
        int setsid();

        int geteuid();

        int setgroups(long count, int[] groups);

        int setresgid(int real, int effective, int saved);

        int setresuid(int real, int effective, int saved);
    }

    private final Libc libc =
            LibraryLoader.create(Libc.class).load(Platform.getNativePlatform().getStandardCLibraryName());

    /** Ctrl-C is for the parent, whose steps need their network until they have ended. */
    void leaveTheTerminal() {
        libc.setsid();
    }

    boolean areRoots() {
        return libc.geteuid() == 0;
    }

    void giveUp() throws IOException {
        if (libc.setgroups(0, new int[0]) != 0
                || libc.setresgid(UNUSED_ID, UNUSED_ID, UNUSED_ID) != 0
                || libc.setresuid(UNUSED_ID, UNUSED_ID, UNUSED_ID) != 0
                || libc.setresuid(0, 0, 0) == 0) {
            throw new IOException("cannot become uid " + UNUSED_ID + " for good");
        }
    }
}
