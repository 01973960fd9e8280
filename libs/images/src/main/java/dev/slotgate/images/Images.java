package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;

/**
 * Decides whether bytes are one whole PNG, JPEG or WebP image. Safe for concurrent use.
 *
 * <p>The container is checked here, since decoders forgive bad checksums and missing ends. All of the pixel data is
 * then read, and dropped as it comes. No decoder sees text, profiles or other metadata. JPEG and WebP decoders share one
 * memory budget derived from the heap, and wait for their part of it.
 */
public final class Images {
    public static final long MAX_BYTES = 64L << 20;
    public static final long MAX_PIXELS = 200_000_000;

    private static final Duration TIME_LIMIT = Duration.ofSeconds(45);
    private static final Images SHARED = new Images(Runtime.getRuntime().maxMemory(), TIME_LIMIT);

    private final MemoryBudget memory;
    private final Duration timeLimit;

    Images(long heapBytes, Duration timeLimit) {
        this.memory = new MemoryBudget(heapBytes);
        this.timeLimit = timeLimit;
    }

    /**
     * Reads the channel from its start, moves its position and leaves it open. Its bytes must not change meanwhile.
     *
     * @throws RefusedException {@code NOT_AN_IMAGE}, or {@code TOO_LARGE} past a limit on bytes, pixels, memory or time
     * @throws IOException if the channel fails or the thread is interrupted, which says nothing about the image
     */
    public static ImageInfo validate(SeekableByteChannel bytes) throws RefusedException, IOException {
        return SHARED.decode(bytes);
    }

    ImageInfo decode(SeekableByteChannel channel) throws RefusedException, IOException {
        ImageBytes bytes = new ImageBytes(channel);
        if (bytes.size() > MAX_BYTES) {
            throw Refusals.tooLarge(
                    "the file has %d bytes, and the limit is %d MiB".formatted(bytes.size(), MAX_BYTES >> 20));
        }
        ImageFormat format = formatOf(bytes);
        Allowance allowance = new Allowance(memory, timeLimit);
        try {
            return switch (format) {
                case PNG -> new Png(bytes, allowance).decode();
                case JPEG -> new Jpeg(bytes, allowance).decode();
                case WEBP -> new WebP(bytes, allowance).decode();
            };
        } catch (IOException | RuntimeException failure) {
            // Decoders meet bad data with unchecked exceptions too.
            throw explain(format, failure);
        } finally {
            allowance.release();
        }
    }

    private static ImageFormat formatOf(ImageBytes bytes) throws RefusedException, IOException {
        if (bytes.size() == 0) {
            throw Refusals.notAnImage("the file is empty");
        }
        String start;
        try {
            start = bytes.text(0, (int) Math.min(12, bytes.size()));
        } catch (UncheckedIOException e) {
            throw new IOException("cannot read the image: " + e.getMessage(), e);
        }
        if (start.startsWith(Png.SIGNATURE)) {
            return ImageFormat.PNG;
        }
        if (start.startsWith(Jpeg.SIGNATURE)) {
            return ImageFormat.JPEG;
        }
        if (start.startsWith("RIFF") && start.startsWith("WEBP", 8)) {
            return ImageFormat.WEBP;
        }
        throw Refusals.notAnImage("the file does not start as a PNG, JPEG or WebP image does");
    }

    /** Decoders wrap what their input throws, so the innermost cause tells whose fault it was. */
    private static RefusedException explain(ImageFormat format, Exception failure) throws IOException {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof UncheckedIOException)) {
            cause = cause.getCause();
        }
        if (cause instanceof UncheckedIOException || cause instanceof InterruptedIOException) {
            throw new IOException("cannot read the image: " + cause.getMessage(), cause);
        }
        if (cause instanceof Allowance.Exceeded) {
            return Refusals.overBudget(String.valueOf(cause.getMessage()));
        }
        if (cause instanceof EOFException) {
            return Refusals.broken(format, "its data ends before the image does");
        }
        return Refusals.broken(
                format, "its data is damaged (" + (cause instanceof IOException ? cause.getMessage() : cause) + ")");
    }
}
