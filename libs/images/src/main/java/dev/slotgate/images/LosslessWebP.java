package dev.slotgate.images;

import com.sun.management.ThreadMXBean;
import com.twelvemonkeys.imageio.plugins.webp.LSBBitReader;
import com.twelvemonkeys.imageio.plugins.webp.lossless.VP8LDecoder;
import dev.slotgate.schemas.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.util.Arrays;
import javax.imageio.stream.ImageInputStreamImpl;

/**
 * Feeds one lossless WebP bitstream to its decoder, and makes up for two things that the decoder does not check.
 *
 * <p>It reads eight bytes ahead and invents bits at the end of its input, so it is given padding, and the bits that it
 * used are counted. And a few kilobytes can make it build gigabytes of tables before the first pixel, so until then its
 * allocations are metered.
 */
final class LosslessWebP extends ImageInputStreamImpl {
    static final int HEADER = 5;

    private static final int PADDING = 16;
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    private final ImageBytes bytes;
    private final Span data;
    private final Allowance allowance;
    private final DiscardedPixels pixels;
    private final long allocationLimit;

    private LosslessWebP(ImageBytes bytes, Span data, Allowance allowance, DiscardedPixels pixels, long forTables) {
        this.bytes = bytes;
        this.data = data;
        this.allowance = allowance;
        this.pixels = pixels;
        this.allocationLimit = THREADS.getCurrentThreadAllocatedBytes() + forTables;
        setByteOrder(ByteOrder.LITTLE_ENDIAN);
    }

    static void decode(ImageBytes bytes, Span data, ImageInfo size, Allowance allowance)
            throws RefusedException, IOException {
        if (!THREADS.isThreadAllocatedMemoryEnabled()) {
            throw new UncheckedIOException(
                    new IOException("this Java runtime does not meter allocations, which lossless WebP needs"));
        }
        // The most that is allocated between two reads: a table with four bytes for each block of 4 x 4 pixels.
        long largestTable = 4L * (size.width() / 4 + 1) * (size.height() / 4 + 1);
        allowance.reserve(Math.max(allowance.mostHeap(), largestTable), 0);

        DiscardedPixels pixels = new DiscardedPixels(size.width(), size.height(), allowance);
        try (LosslessWebP input =
                new LosslessWebP(bytes, data, allowance, pixels, allowance.mostHeap() - largestTable)) {
            VP8LDecoder decoder = new VP8LDecoder(input, false);
            decoder.readVP8Lossless(pixels, true, null, size.width(), size.height());
            // The position counts whole bytes used; seven more bits round it up.
            bitsOf(decoder).readBits(7);
            if (input.getStreamPosition() > data.length()) {
                throw Refusals.broken(ImageFormat.WEBP, "its data ends before the image does");
            }
        }
    }

    /** Nothing public tells how many bits of its last byte the decoder used. */
    private static LSBBitReader bitsOf(VP8LDecoder decoder) {
        try {
            Field field = VP8LDecoder.class.getDeclaredField("lsbBitReader");
            field.setAccessible(true);
            return (LSBBitReader) field.get(decoder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of imageio-webp is not supported", e);
        }
    }

    @Override
    public int read() throws IOException {
        if (!pixels.hasBegun()) {
            allowance.checkTime();
            if (THREADS.getCurrentThreadAllocatedBytes() > allocationLimit) {
                throw Allowance.outOfMemory(allowance.mostHeap());
            }
        }
        if (streamPos >= data.length() + PADDING) {
            // The decoder would swallow a bare EOFException.
            throw new IOException(new EOFException());
        }
        long position = data.start() + streamPos++;
        return position < data.end() ? bytes.at(position) : 0;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int present = (int) Math.max(0, Math.min(length, data.length() - streamPos));
        bytes.copy(data.start() + streamPos, target, offset, present);
        Arrays.fill(target, offset + present, offset + length, (byte) 0);
        streamPos += length;
        return length;
    }
}
