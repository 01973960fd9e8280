package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Notices writes that leave no trace in a file's times, as when {@code cp -p} repeats a copy. It never reports a write
 * that did not happen, but it misses those through a memory map, and all of them once the kernel has run out of inotify
 * instances. So it adds to a comparison of times, and does not replace one.
 */
public final class WriteWatch implements AutoCloseable {
    private static final int IN_MODIFY = 0x2;
    private static final int IN_ONESHOT = 0x80000000;
    private static final int EVENT_BYTES = 16;

    private final Map<Descriptor, Integer> watches = new HashMap<>();
    private final Set<Integer> written = new HashSet<>();
    private int instance = -1;

    /** Starts to watch a regular file. */
    public void add(Descriptor file) {
        if (instance < 0) {
            instance = CALLS.inotify_init1(Linux.O_CLOEXEC | Linux.O_NONBLOCK);
        }
        int watch = CALLS.inotify_add_watch(instance, Linux.name(file.procLink()), IN_MODIFY | IN_ONESHOT);
        if (watch >= 0) {
            watches.put(file, watch);
        }
    }

    public boolean sawWrite(Descriptor file) {
        Integer watch = watches.get(file);
        if (watch == null) {
            return false;
        }
        // Events of a watched file carry no name, so all have one size.
        byte[] events = new byte[256 * EVENT_BYTES];
        ByteBuffer fields = ByteBuffer.wrap(events).order(ByteOrder.nativeOrder());
        int filled;
        while ((filled = Linux.JNR.read(instance, events, events.length)) > 0) {
            for (int at = 0; at < filled; at += EVENT_BYTES) {
                if ((fields.getInt(at + Integer.BYTES) & IN_MODIFY) != 0) {
                    written.add(fields.getInt(at));
                }
            }
        }
        return written.contains(watch);
    }

    @Override
    public void close() {
        if (instance >= 0) {
            Linux.JNR.close(instance);
            instance = -1;
            watches.clear();
        }
    }
}
