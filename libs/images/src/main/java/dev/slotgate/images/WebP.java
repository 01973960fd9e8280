package dev.slotgate.images;

import com.twelvemonkeys.imageio.plugins.webp.vp8.VP8Frame;
import com.twelvemonkeys.imageio.util.ProgressListenerBase;
import dev.slotgate.schemas.RefusedException;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.io.IOException;
import java.util.List;
import javax.imageio.ImageReader;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a WebP: lossy or lossless, its alpha plane, and every frame of an animation. Each bitstream goes to its
 * decoder alone, so that one which is cut short cannot borrow the bytes of the next chunk.
 */
final class WebP {
    private static final int CHUNK_HEADER = 8;
    private static final int EXTENDED_HEADER = 10;
    private static final int FRAME_HEADER = 16;
    private static final int LOSSY_HEADER = 10;
    private static final int ANIMATION_FLAG = 0x02;
    private static final int LOSSY_START_CODE = 0x9d012a;
    private static final int LOSSLESS_SIGNATURE = 0x2f;
    private static final int SIDE_MASK = 0x3fff;

    // The lossy decoder keeps the modes of every macroblock, and three rows of them in full.
    private static final int MACROBLOCK_SIDE = 16;
    private static final long BYTES_PER_MACROBLOCK = 112;
    private static final long BYTES_PER_MACROBLOCK_COLUMN = 64 * 1024;

    private record Chunk(String type, Span data) {
        long next() {
            return data.end() + (data.length() & 1);
        }
    }

    private final ImageBytes bytes;
    private final Allowance allowance;

    WebP(ImageBytes bytes, Allowance allowance) {
        this.bytes = bytes;
        this.allowance = allowance;
    }

    ImageInfo decode() throws RefusedException, IOException {
        long end = CHUNK_HEADER + bytes.littleEndian(4, 4);
        if (end > bytes.size()) {
            throw broken("it has %d of the %d bytes that its header declares".formatted(bytes.size(), end));
        }
        Chunk first = chunkAt(12, end);
        if (!first.type().equals("VP8X")) {
            ImageInfo image = sizeOf(first);
            decodePicture(new Span(12, end), image);
            return image;
        }
        long header = headerOf(first, EXTENDED_HEADER);
        ImageInfo canvas = sizeAt(header + 4);
        Span rest = new Span(first.next(), end);
        if ((bytes.at(header) & ANIMATION_FLAG) == 0) {
            decodePicture(rest, canvas);
        } else {
            decodeAnimation(rest, canvas);
        }
        return canvas;
    }

    private void decodeAnimation(Span chunks, ImageInfo canvas) throws RefusedException, IOException {
        boolean hasFrame = false;
        for (long position = chunks.start(); position < chunks.end(); ) {
            Chunk chunk = chunkAt(position, chunks.end());
            position = chunk.next();
            if (chunk.type().equals("ANMF")) {
                long header = headerOf(chunk, FRAME_HEADER);
                ImageInfo frame = sizeAt(header + 6);
                if (2 * bytes.littleEndian(header, 3) + frame.width() > canvas.width()
                        || 2 * bytes.littleEndian(header + 3, 3) + frame.height() > canvas.height()) {
                    throw broken("a frame lies outside its canvas");
                }
                decodePicture(new Span(header + FRAME_HEADER, chunk.data().end()), frame);
                hasFrame = true;
            }
        }
        if (!hasFrame) {
            throw broken("its animation has no frame");
        }
    }

    private void decodePicture(Span chunks, ImageInfo size) throws RefusedException, IOException {
        boolean hasPixels = false;
        for (long position = chunks.start(); position < chunks.end(); ) {
            allowance.checkTime();
            Chunk chunk = chunkAt(position, chunks.end());
            position = chunk.next();
            switch (chunk.type()) {
                case "ALPH" -> decodeAlpha(chunk, size);
                case "VP8 ", "VP8L" -> {
                    if (hasPixels || !sizeOf(chunk).equals(size)) {
                        throw broken("its pixel data does not match its header");
                    }
                    hasPixels = true;
                    if (chunk.type().equals("VP8L")) {
                        LosslessWebP.decode(bytes, chunk.data(), size, allowance);
                    } else {
                        decodeLossy(chunk.data(), size);
                    }
                }
                default -> {}
            }
        }
        if (!hasPixels) {
            throw broken("it has no pixel data");
        }
    }

    private void decodeAlpha(Chunk chunk, ImageInfo size) throws RefusedException, IOException {
        long header = headerOf(chunk, 1);
        switch (bytes.at(header) & 3) {
            case 0 -> {
                if (chunk.data().length() - 1 < (long) size.width() * size.height()) {
                    throw broken("its alpha plane is cut short");
                }
            }
            // The decoder skips a header unread, which an alpha plane does not have.
            case 1 ->
                LosslessWebP.decode(
                        bytes,
                        new Span(header + 1 - LosslessWebP.HEADER, chunk.data().end()),
                        size,
                        allowance);
            default -> throw broken("its alpha plane has an unknown compression");
        }
    }

    private void decodeLossy(Span data, ImageInfo size) throws RefusedException, IOException {
        long columns = size.width() / MACROBLOCK_SIDE + 2L;
        long rows = size.height() / MACROBLOCK_SIDE + 2L;
        allowance.reserve(columns * (BYTES_PER_MACROBLOCK_COLUMN + rows * BYTES_PER_MACROBLOCK), 0);
        try (ImageExcerpt input = new ImageExcerpt(bytes, List.of(data), allowance)) {
            VP8Frame frame = new VP8Frame(input, false);
            frame.setProgressListener(new ProgressListenerBase() {
                @Override
                public void imageProgress(@Nullable ImageReader source, float percentage) {
                    allowance.checkTime();
                }
            });
            // Every macroblock is decoded, however little of it the raster takes.
            if (!frame.decode(Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 1, 1, 3, null), null)) {
                throw broken("its pixel data is not a key frame");
            }
        }
    }

    private ImageInfo sizeOf(Chunk chunk) throws RefusedException, IOException {
        if (chunk.type().equals("VP8 ")) {
            long header = headerOf(chunk, LOSSY_HEADER);
            if (bytes.bigEndian(header + 3, 3) == LOSSY_START_CODE) {
                return Refusals.checkedSize(
                        ImageFormat.WEBP,
                        bytes.littleEndian(header + 6, 2) & SIDE_MASK,
                        bytes.littleEndian(header + 8, 2) & SIDE_MASK);
            }
        } else if (chunk.type().equals("VP8L")) {
            long header = headerOf(chunk, LosslessWebP.HEADER);
            long fields = bytes.littleEndian(header + 1, 4);
            long version = fields >> 29;
            if (bytes.at(header) == LOSSLESS_SIGNATURE && version == 0) {
                return Refusals.checkedSize(
                        ImageFormat.WEBP, 1 + (fields & SIDE_MASK), 1 + ((fields >> 14) & SIDE_MASK));
            }
        }
        throw broken("its pixel data has no valid header");
    }

    private ImageInfo sizeAt(long position) throws RefusedException, IOException {
        return Refusals.checkedSize(
                ImageFormat.WEBP, 1 + bytes.littleEndian(position, 3), 1 + bytes.littleEndian(position + 3, 3));
    }

    private Chunk chunkAt(long position, long end) throws RefusedException, IOException {
        long start = position + CHUNK_HEADER;
        if (start > end || start + bytes.littleEndian(position + 4, 4) > end) {
            throw broken("its chunk at byte " + position + " is cut short");
        }
        return new Chunk(bytes.text(position, 4), new Span(start, start + bytes.littleEndian(position + 4, 4)));
    }

    private static long headerOf(Chunk chunk, int length) throws RefusedException {
        if (chunk.data().length() < length) {
            throw broken("its " + chunk.type().strip() + " chunk is cut short");
        }
        return chunk.data().start();
    }

    private static RefusedException broken(String cause) {
        return Refusals.broken(ImageFormat.WEBP, cause);
    }
}
