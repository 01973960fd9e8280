package dev.slotgate.images;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/**
 * Reads a channel at any position through one small window. Reading past the end is an {@link EOFException}, the
 * image's fault. A failure of the channel is an {@link UncheckedIOException}, which no decoder takes for bad data.
 */
final class ImageBytes {
    private static final int WINDOW = 64 * 1024;
    /** The lossless WebP decoder steps back a few bytes after every read. */
    private static final int LOOK_BEHIND = 16;

    private final SeekableByteChannel channel;
    private final long size;
    private final byte[] window = new byte[WINDOW];
    private long windowStart;
    private long windowEnd;

    ImageBytes(SeekableByteChannel channel) throws IOException {
        this.channel = channel;
        this.size = channel.size();
    }

    long size() {
        return size;
    }

    int at(long position) throws EOFException {
        return window[indexOf(position)] & 0xff;
    }

    long bigEndian(long position, int length) throws EOFException {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = (value << 8) | at(position + i);
        }
        return value;
    }

    long littleEndian(long position, int length) throws EOFException {
        return Long.reverseBytes(bigEndian(position, length)) >>> (64 - 8 * length);
    }

    String text(long position, int length) throws EOFException {
        byte[] text = new byte[length];
        copy(position, text, 0, length);
        return new String(text, ISO_8859_1);
    }

    void copy(long position, byte[] target, int offset, int length) throws EOFException {
        for (int done = 0; done < length; ) {
            int index = indexOf(position + done);
            int count = (int) Math.min(length - done, windowEnd - position - done);
            System.arraycopy(window, index, target, offset + done, count);
            done += count;
        }
    }

    /** At least one byte from {@code position}, and none from {@code end} on. Good until the next read. */
    ByteBuffer some(long position, long end) throws EOFException {
        int index = indexOf(position);
        return ByteBuffer.wrap(window, index, (int) (Math.min(end, windowEnd) - position));
    }

    private int indexOf(long position) throws EOFException {
        if (position < windowStart || position >= windowEnd) {
            moveTo(position);
        }
        return (int) (position - windowStart);
    }

    private void moveTo(long position) throws EOFException {
        if (position >= size) {
            throw new EOFException();
        }
        windowStart = Math.max(0, position - LOOK_BEHIND);
        windowEnd = windowStart;
        ByteBuffer target = ByteBuffer.wrap(window, 0, (int) Math.min(WINDOW, size - windowStart));
        try {
            channel.position(windowStart);
            while (target.hasRemaining()) {
                if (channel.read(target) < 0) {
                    throw new IOException("the file shrank while it was read");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        windowEnd += target.position();
    }
}
