package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.SystemCallException.check;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import jnr.constants.platform.Errno;

/** The bytes of a regular file, up to the size that it had when opened, so that a writer cannot keep a reader going. */
public final class FileContent extends InputStream {
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;

    private final Descriptor file;
    private final long size;
    private long position;

    FileContent(Descriptor file, long size) {
        this.file = file;
        this.size = size;
    }

    /** How many of the bytes lie in holes, which cost their author nothing and a reader as much as any others. */
    public long holeBytes() throws IOException {
        long holes = 0;
        long offset = 0;
        while (offset < size) {
            long data = seek(offset, SEEK_DATA);
            holes += data - offset;
            offset = data == size ? size : Math.max(data + 1, seek(data, SEEK_HOLE));
        }
        return holes;
    }

    private long seek(long from, int whence) throws IOException {
        long found = Linux.JNR.lseekLong(file.number(), from, whence);
        if (found < 0 && Linux.errno() == Errno.ENXIO) {
            return size;
        }
        return Math.min(size, check(found, "seek in", file.path()));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        if (length == 0) {
            return 0;
        }
        byte[] chunk = new byte[(int) Math.min(length, size - position)];
        int count =
                (int) check(Linux.JNR.pread(file.number(), chunk, (long) chunk.length, position), "read", file.path());
        System.arraycopy(chunk, 0, buffer, offset, count);
        position += count;
        return count == 0 ? -1 : count;
    }

    @Override
    public void close() {
        file.close();
    }
}
