package dev.slotgate.hostfs;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import jnr.constants.platform.Errno;

/** A system call failed. The message names the action, the path and the errno. */
public final class SystemCallException extends IOException {
    private static final long serialVersionUID = 1;

    private final Errno errno;

    SystemCallException(String action, AbsolutePath path, Errno errno) {
        super("cannot %s %s: %s (%s)".formatted(action, path, errno.description(), errno.name()));
        this.errno = errno;
    }

    /** Whether the path is a link that leads round in a circle. */
    boolean isLoop() {
        return errno == Errno.ELOOP;
    }

    /** Passes on the result of the call that this thread has just made, unless that call failed. */
    static long check(long result, String action, AbsolutePath path) throws SystemCallException {
        if (result < 0) {
            Errno errno = Linux.errno();
            throw new SystemCallException(action, path, errno);
        }
        return result;
    }
}
