package dev.slotgate.sandbox.calls;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.util.Arrays;

/** An absolute path as the kernel has it: bytes, which need not be UTF-8. */
public final class RawPath {
    private final byte[] bytes;

    /** @throws IllegalArgumentException unless the bytes start with a slash and hold no NUL */
    public RawPath(byte[] bytes) {
        this.bytes = bytes.clone();
        boolean wellFormed = bytes.length > 0 && bytes[0] == '/';
        for (byte b : bytes) {
            wellFormed &= b != 0;
        }
        if (!wellFormed) {
            throw new IllegalArgumentException("not an absolute path: " + Text.printable(Text.decode(bytes)));
        }
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    /** The path as events spell it. */
    public AbsolutePath absolute() {
        return AbsolutePath.of(toString());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RawPath path && Arrays.equals(bytes, path.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return Text.decode(bytes);
    }
}
