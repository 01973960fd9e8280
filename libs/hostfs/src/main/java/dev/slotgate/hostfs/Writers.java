package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import jnr.constants.platform.Errno;

/**
 * Tells whether a file is open for writing, so that half of it is not taken for the whole. The kernel says so outright to
 * the file's owner and to root. Anyone else learns it from events, and so only of writes since the first question.
 */
public final class Writers implements AutoCloseable {
    private static final int F_SETSIG = 10;
    private static final int F_SETLEASE = 1024;
    private static final int F_RDLCK = 0;
    private static final int SIGURG = 23;

    private static final int IN_MODIFY = 0x2;
    private static final int IN_CLOSE_WRITE = 0x8;
    private static final int IN_MOVED_TO = 0x80;
    private static final int IN_DELETE = 0x200;
    private static final int EVENT_BYTES = 16;

    /** Without a delegation from their server, these refuse every lease as if the file were being written. */
    private static final Pattern REMOTE = Pattern.compile("nfs.*|cifs|smb.*");

    private record Name(int watch, String name) {}

    private int events = CALLS.inotify_init1(Linux.O_CLOEXEC | Linux.O_NONBLOCK);
    private final Set<Name> unfinished = new HashSet<>();

    /** To be called often, and before the file changes. It follows the file to wherever its links lead now. */
    public void watch(Path file) throws IOException {
        sawUnfinishedWrite(file);
    }

    /** The folder tells of a new file's first writes. The file itself needs no right to list the folder. */
    private synchronized Optional<Boolean> sawUnfinishedWrite(Path file) throws IOException {
        Path real = file.toRealPath();
        int mask = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE;
        int folder = CALLS.inotify_add_watch(events, Linux.name(String.valueOf(real.getParent())), mask);
        int itself = CALLS.inotify_add_watch(events, Linux.name(real.toString()), mask);
        readEvents();
        return itself < 0
                ? Optional.empty()
                : Optional.of(unfinished.contains(new Name(itself, ""))
                        || unfinished.contains(new Name(folder, String.valueOf(real.getFileName()))));
    }

    public boolean anyOf(Path file) throws IOException {
        Optional<Boolean> seen = sawUnfinishedWrite(file);
        boolean remote = REMOTE.matcher(Files.getFileStore(file).type()).matches();
        return (remote ? seen : refusesLease(file).or(() -> seen))
                .orElseThrow(() -> new IOException("cannot tell whether it is being written: raise the sysctls"
                        + " fs.inotify.max_user_instances and max_user_watches, and restart"));
    }

    /** Empty if this process may not ask. */
    private static Optional<Boolean> refusesLease(Path file) {
        int open = CALLS.openat(Linux.AT_FDCWD, Linux.name(file.toString()), Linux.O_CLOEXEC | Linux.O_NONBLOCK, 0);
        if (open < 0) {
            return Optional.empty();
        }
        try {
            // A writer that comes meanwhile raises a signal, and the usual one would end this process.
            if (CALLS.fcntl(open, F_SETSIG, SIGURG) == 0 && CALLS.fcntl(open, F_SETLEASE, F_RDLCK) == 0) {
                return Optional.of(false);
            }
            return Linux.errno().intValue() == Errno.EAGAIN.intValue() ? Optional.of(true) : Optional.empty();
        } finally {
            Linux.JNR.close(open);
        }
    }

    private void readEvents() {
        byte[] bytes = new byte[Linux.PATH_MAX];
        ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        for (int filled; (filled = Linux.JNR.read(events, bytes, bytes.length)) > 0; ) {
            for (int at = 0, length; at < filled; at += EVENT_BYTES + length) {
                length = fields.getInt(at + 12);
                Name name = new Name(
                        fields.getInt(at), new String(bytes, at + EVENT_BYTES, length, UTF_8).replace("\0", ""));
                if ((fields.getInt(at + 4) & IN_MODIFY) != 0) {
                    unfinished.add(name);
                } else {
                    unfinished.remove(name);
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        Linux.JNR.close(events);
        events = -1;
    }
}
