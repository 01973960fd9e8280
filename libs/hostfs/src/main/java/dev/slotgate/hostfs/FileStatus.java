package dev.slotgate.hostfs;

import dev.slotgate.schemas.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Optional;

/**
 * An inode at one moment.
 *
 * @param device as {@code st_dev} encodes it
 * @param mode the permission, set-id and sticky bits
 * @param born absent where the file system does not record it
 */
public record FileStatus(
        Type type,
        long device,
        long inode,
        long uid,
        long gid,
        int mode,
        long links,
        long size,
        Instant modified,
        Instant changed,
        Optional<Instant> born) {

    private static final int STATX_BASIC_STATS = 0x7ff;
    private static final int STATX_BTIME = 0x800;
    private static final int STATX_BYTES = 256;

    /** {@code SPECIAL} is a FIFO, a socket or a device. */
    public enum Type {
        FILE,
        FOLDER,
        LINK,
        SPECIAL
    }

    public boolean isFolder() {
        return type == Type.FOLDER;
    }

    public boolean isSameInode(FileStatus other) {
        return device == other.device && inode == other.inode;
    }

    /** Owner, group and mode, as in {@code 0:0 0755}. */
    public String ownership() {
        return uid + ":" + gid + " " + Text.mode(mode);
    }

    /** Follows no link. If the answer is empty, {@link Linux#errno} says why. */
    static Optional<FileStatus> at(int folder, byte[] name) {
        byte[] statx = new byte[STATX_BYTES];
        int flags = Linux.AT_EMPTY_PATH | Linux.AT_SYMLINK_NOFOLLOW;
        return Linux.CALLS.statx(folder, name, flags, STATX_BASIC_STATS | STATX_BTIME, statx) < 0
                ? Optional.empty()
                : Optional.of(decode(ByteBuffer.wrap(statx).order(ByteOrder.nativeOrder())));
    }

    // Unlike struct stat, struct statx has the same layout on every architecture.
    private static FileStatus decode(ByteBuffer statx) {
        int mode = Short.toUnsignedInt(statx.getShort(28));
        Type type = switch (mode & 0170000) {
            case 0100000 -> Type.FILE;
            case 0040000 -> Type.FOLDER;
            case 0120000 -> Type.LINK;
            default -> Type.SPECIAL;
        };
        long major = unsigned(statx, 136);
        long minor = unsigned(statx, 140);
        long device = ((major & ~0xfffL) << 32) | ((major & 0xfff) << 8) | ((minor & ~0xffL) << 12) | (minor & 0xff);
        return new FileStatus(
                type,
                device,
                statx.getLong(32),
                unsigned(statx, 20),
                unsigned(statx, 24),
                mode & 07777,
                unsigned(statx, 16),
                statx.getLong(40),
                time(statx, 112),
                time(statx, 96),
                (statx.getInt(0) & STATX_BTIME) == 0 ? Optional.empty() : Optional.of(time(statx, 80)));
    }

    private static long unsigned(ByteBuffer statx, int offset) {
        return Integer.toUnsignedLong(statx.getInt(offset));
    }

    // A file's owner can set any 64-bit time, which is more than an Instant holds.
    private static Instant time(ByteBuffer statx, int offset) {
        long limit = Instant.MAX.getEpochSecond() / 2;
        return Instant.ofEpochSecond(
                Math.max(-limit, Math.min(limit, statx.getLong(offset))), unsigned(statx, offset + 8));
    }
}
