package dev.slotgate.audit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;

/** The sort key of a page's last row. The next page starts after it, so rows that arrive meanwhile shift nothing. */
public record Cursor(String path, long time, String requestId, long seq) {
    /** Reads what {@link #token()} wrote, and throws IllegalArgumentException for anything else. */
    public static Cursor parse(String token) {
        try {
            ByteBuffer in = ByteBuffer.wrap(Base64.getUrlDecoder().decode(token));
            long time = in.getLong();
            long seq = in.getLong();
            int pathLength = in.getInt();
            String text = UTF_8.decode(in).toString();
            return new Cursor(text.substring(0, pathLength), time, text.substring(pathLength), seq);
        } catch (IllegalArgumentException | BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("is not the \"next\" of an earlier page", e);
        }
    }

    /** Safe in a URL as it is. */
    public String token() {
        byte[] text = (path + requestId).getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + text.length)
                .putLong(time)
                .putLong(seq)
                .putInt(path.length())
                .put(text);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(out.array());
    }
}
