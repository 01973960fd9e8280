package dev.slotgate.hostfs;

import java.io.IOException;

/** What the kernel says of its Landlock. Enforcing it is the sandbox helper's job. */
public final class Landlock {
    private static final int QUERY_VERSION = 1;

    private Landlock() {}

    /** Throws, with the errno's name as its message, if Landlock is missing, disabled or forbidden. */
    public static int abi() throws IOException {
        long abi = Linux.CALLS.syscall(Linux.SYS_LANDLOCK_CREATE_RULESET, 0, 0, QUERY_VERSION);
        if (abi < 0) {
            throw new IOException(Linux.errno().name());
        }
        return (int) abi;
    }
}
