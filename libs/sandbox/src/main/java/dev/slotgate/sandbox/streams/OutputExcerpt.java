package dev.slotgate.sandbox.streams;

import dev.slotgate.schemas.Text;
import java.io.ByteArrayOutputStream;

/** The first and last 64 KiB of a stream, and its true size. */
final class OutputExcerpt {
    static final int PART = 64 * 1024;

    private static final int LONGEST_CHARACTER = 4;

    private final ByteArrayOutputStream head = new ByteArrayOutputStream(0);

    /** A ring, which the many steps that print little never need. */
    private byte[] tail = new byte[0];

    private long size;

    void append(byte[] bytes) {
        int done = Math.min(bytes.length, PART - head.size());
        head.write(bytes, 0, done);
        if (done < bytes.length && tail.length == 0) {
            tail = new byte[PART];
        }
        while (done < bytes.length) {
            int at = (int) ((size + done) % PART);
            int length = Math.min(bytes.length - done, PART - at);
            System.arraycopy(bytes, done, tail, at, length);
            done += length;
        }
        size += bytes.length;
    }

    long size() {
        return size;
    }

    boolean truncated() {
        return size > 2 * PART;
    }

    /** Where the middle is left out, so are the halves of any characters that the cuts would split. */
    String text() {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        byte[] first = head.toByteArray();
        if (!truncated()) {
            kept.writeBytes(first);
            kept.write(tail, 0, (int) (size - first.length));
            return Text.decode(kept.toByteArray());
        }
        kept.write(first, 0, wholeCharacters(first));
        long from = size - PART;
        for (int i = 1; i < LONGEST_CHARACTER && continues(tail[(int) (from % PART)]); i++) {
            from++;
        }
        for (; from < size; from++) {
            kept.write(tail[(int) (from % PART)]);
        }
        return Text.decode(kept.toByteArray());
    }

    private static int wholeCharacters(byte[] bytes) {
        int lead = bytes.length - 1;
        while (lead > bytes.length - LONGEST_CHARACTER && continues(bytes[lead])) {
            lead--;
        }
        int needed = Integer.numberOfLeadingZeros(~bytes[lead] << 24);
        return needed > bytes.length - lead && needed <= LONGEST_CHARACTER ? lead : bytes.length;
    }

    private static boolean continues(byte b) {
        return (b & 0xC0) == 0x80;
    }
}
