package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static dev.slotgate.hostfs.SystemCallException.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One pass over a folder's names, as bytes, in constant memory. */
final class FolderListing implements AutoCloseable {
    private static final int DIRENT_LENGTH = 16;
    private static final int DIRENT_NAME = 19;
    private static final byte[] SELF = {'.'};
    private static final byte[] PARENT = {'.', '.'};

    private final Descriptor folder;
    private final byte[] entries = new byte[8 * 1024];
    private final ByteBuffer fields = ByteBuffer.wrap(entries).order(ByteOrder.nativeOrder());
    private int filled;
    private int at;

    FolderListing(Descriptor folder) throws IOException {
        this.folder = folder.reopen(Linux.O_DIRECTORY);
    }

    /** The next name other than the two dots, or null at the end. */
    byte @Nullable [] next() throws IOException {
        while (at < filled || refill()) {
            int start = at + DIRENT_NAME;
            int end = start;
            while (entries[end] != 0) {
                end++;
            }
            at += Short.toUnsignedInt(fields.getShort(at + DIRENT_LENGTH));
            byte[] name = Arrays.copyOfRange(entries, start, end);
            if (!Arrays.equals(name, SELF) && !Arrays.equals(name, PARENT)) {
                return name;
            }
        }
        return null;
    }

    private boolean refill() throws IOException {
        filled = (int) check(CALLS.getdents64(folder.number(), entries, entries.length), "list", folder.path());
        at = 0;
        return filled > 0;
    }

    @Override
    public void close() {
        folder.close();
    }
}
