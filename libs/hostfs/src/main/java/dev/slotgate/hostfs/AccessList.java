package dev.slotgate.hostfs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jnr.constants.platform.Errno;

/**
 * An inode's POSIX ACL. Where there is one, the mode's group bits are not the group's rights but a mask: the most that the
 * group, or any user or group that the list names, can get.
 */
public record AccessList(List<Entry> entries) {
    private static final byte[] ATTRIBUTE = Linux.name("system.posix_acl_access");
    private static final int MOST_BYTES = 65_536;
    private static final int VERSION = 2;
    private static final int ENTRY_BYTES = 8;

    private static final int NAMED_USER = 0x02;
    private static final int OWNING_GROUP = 0x04;
    private static final int NAMED_GROUP = 0x08;
    private static final int MASK = 0x10;

    record Entry(int tag, int rights, int id) {
        Entry with(int otherRights) {
            return new Entry(tag, otherRights, id);
        }
    }

    /** Empty where the mode says it all. */
    public static Optional<AccessList> of(Descriptor inode) throws IOException {
        byte[] path = Linux.name(inode.procLink());
        long size = Linux.CALLS.getxattr(path, ATTRIBUTE, new byte[0], 0);
        if (size < 0 && (Linux.errno() == Errno.ENODATA || Linux.errno() == Errno.EOPNOTSUPP)) {
            return Optional.empty();
        }
        byte[] value = new byte[MOST_BYTES];
        size = SystemCallException.check(
                Linux.CALLS.getxattr(path, ATTRIBUTE, value, value.length), "read the ACL of", inode.path());
        ByteBuffer in = ByteBuffer.wrap(value, Integer.BYTES, (int) size - Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        List<Entry> entries = new ArrayList<>();
        while (in.hasRemaining()) {
            entries.add(new Entry(in.getShort(), in.getShort(), in.getInt()));
        }
        return Optional.of(new AccessList(entries));
    }

    /** Whether the account has an entry of its own, which then counts in place of all its groups'. */
    public boolean names(UnixAccount account) {
        return entries.stream().anyMatch(entry -> entry.tag == NAMED_USER && entry.id == (int) account.uid());
    }

    int groupRights() {
        return rights(OWNING_GROUP) & rights(MASK);
    }

    /** The same rights for all, but spelt out, so that a wider mask gives nobody more. */
    AccessList spelledOut() {
        int mask = rights(MASK);
        return changing(
                entry -> entry.tag == NAMED_USER || entry.tag == NAMED_GROUP ? entry.with(entry.rights & mask) : entry);
    }

    AccessList withGroupRights(int rights) {
        return changing(entry -> switch (entry.tag) {
            case OWNING_GROUP -> entry.with(rights);
            case MASK -> entry.with(entry.rights | rights);
            default -> entry;
        });
    }

    void writeTo(Descriptor inode) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + entries.size() * ENTRY_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(VERSION);
        entries.forEach(entry ->
                out.putShort((short) entry.tag).putShort((short) entry.rights).putInt(entry.id));
        SystemCallException.check(
                Linux.CALLS.setxattr(Linux.name(inode.procLink()), ATTRIBUTE, out.array(), out.capacity(), 0),
                "change the ACL of",
                inode.path());
    }

    private int rights(int tag) {
        return entries.stream()
                .filter(entry -> entry.tag == tag)
                .mapToInt(Entry::rights)
                .findFirst()
                .orElse(07);
    }

    private AccessList changing(UnaryOperator<Entry> change) {
        return new AccessList(entries.stream().map(change).toList());
    }
}
