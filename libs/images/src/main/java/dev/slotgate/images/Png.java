package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/**
 * Decodes a PNG. ImageIO reads neither checksums nor anything after the last row, so every chunk through IEND and the
 * end of the zlib stream are checked here.
 */
final class Png {
    static final String SIGNATURE = "\211PNG\r\n\032\n";

    private static final Pattern CHUNK_TYPE = Pattern.compile("[A-Za-z]{4}");
    private static final int HEADER_LENGTH = 13;
    private static final int LARGEST_PALETTE = 256 * 3;
    private static final int ADAM7_TILE = 8;
    /** The reader holds the current row, the one above and a copy, and makes them anew for each interlaced pass. */
    private static final int ROWS_HELD = 4;

    private record Chunk(String type, Span data) {
        Span whole() {
            return new Span(data.start() - 8, data.end() + 4);
        }
    }

    private final ImageBytes bytes;
    private final Allowance allowance;

    Png(ImageBytes bytes, Allowance allowance) {
        this.bytes = bytes;
        this.allowance = allowance;
    }

    ImageInfo decode() throws RefusedException, IOException {
        Chunk first = chunkAt(SIGNATURE.length());
        if (!first.type().equals("IHDR") || first.data().length() != HEADER_LENGTH) {
            throw broken("it does not begin with an IHDR chunk");
        }
        verifyChecksum(first);
        PngHeader header = PngHeader.read(bytes, first.data().start());
        allowance.reserve(ROWS_HELD * header.rowBytes(), 0);

        List<Span> critical = new ArrayList<>(List.of(new Span(0, first.whole().end())));
        Span pixelChunks = walkChunks(first.whole().end(), critical);
        Png twin = new Png(bytes.twin(), allowance);
        SideCheck stream = new SideCheck(() -> twin.verifyZlibStream(pixelChunks, header.filteredBytes()));
        try {
            readRows(critical, header.image());
        } catch (IOException | RuntimeException e) {
            // Its refusal names the cause better than the reader's exception.
            stream.await();
            throw e;
        }
        stream.await();
        return header.image();
    }

    /** Adds the chunks that the reader needs to {@code critical}, and returns the run of IDAT chunks. */
    private Span walkChunks(long start, List<Span> critical) throws RefusedException, IOException {
        Span pixels = null;
        boolean hasPalette = false;
        for (long position = start; ; ) {
            Chunk chunk = chunkAt(position);
            verifyChecksum(chunk);
            switch (chunk.type()) {
                case "PLTE" -> {
                    long length = chunk.data().length();
                    if (hasPalette || pixels != null || length == 0 || length % 3 != 0 || length > LARGEST_PALETTE) {
                        throw broken("its palette is misplaced or has a wrong length");
                    }
                    hasPalette = true;
                    critical.add(chunk.whole());
                }
                case "IDAT" -> {
                    if (pixels != null && pixels.end() != position) {
                        throw broken("its IDAT chunks are not consecutive");
                    }
                    pixels = new Span(
                            pixels == null ? position : pixels.start(),
                            chunk.whole().end());
                }
                case "IEND" -> {
                    if (pixels == null) {
                        throw broken("it has no IDAT chunk");
                    }
                    critical.add(pixels);
                    critical.add(chunk.whole());
                    return pixels;
                }
                default -> {
                    if (Character.isUpperCase(chunk.type().charAt(0))) {
                        throw broken("it has an unexpected critical chunk, " + chunk.type());
                    }
                }
            }
            position = chunk.whole().end();
        }
    }

    private Chunk chunkAt(long position) throws RefusedException, IOException {
        if (position + 8 > bytes.size()) {
            throw broken("it ends before its IEND chunk");
        }
        String type = bytes.text(position + 4, 4);
        if (!CHUNK_TYPE.matcher(type).matches()) {
            throw broken("no chunk starts at byte " + position);
        }
        Chunk chunk = new Chunk(type, new Span(position + 8, position + 8 + bytes.bigEndian(position, 4)));
        if (chunk.whole().end() > bytes.size()) {
            throw broken("it ends inside its " + type + " chunk");
        }
        return chunk;
    }

    private void verifyChecksum(Chunk chunk) throws RefusedException, IOException {
        CRC32 checksum = new CRC32();
        long end = chunk.data().end();
        for (long position = chunk.data().start() - 4; position < end; ) {
            ByteBuffer part = bytes.some(position, end);
            position += part.remaining();
            checksum.update(part);
        }
        if (checksum.getValue() != bytes.bigEndian(end, 4)) {
            throw broken("its %s chunk at byte %d has a wrong checksum"
                    .formatted(chunk.type(), chunk.whole().start()));
        }
    }

    private void verifyZlibStream(Span pixelChunks, long expected) throws RefusedException, IOException {
        Inflater inflater = new Inflater();
        byte[] discarded = new byte[64 * 1024];
        try {
            for (long next = pixelChunks.start(); next < pixelChunks.end() && !inflater.finished(); ) {
                Chunk chunk = chunkAt(next);
                next = chunk.whole().end();
                for (long position = chunk.data().start();
                        position < chunk.data().end() && !inflater.finished(); ) {
                    ByteBuffer part = bytes.some(position, chunk.data().end());
                    position += part.remaining();
                    inflater.setInput(part);
                    while (inflater.inflate(discarded) > 0) {
                        if (inflater.getBytesWritten() > expected) {
                            throw broken("it holds more pixel data than its header declares");
                        }
                    }
                }
            }
            if (!inflater.finished() || inflater.getBytesWritten() < expected) {
                throw broken("its compressed pixel data is incomplete");
            }
        } catch (DataFormatException e) {
            throw broken("its compressed pixel data is damaged (" + e.getMessage() + ")");
        } finally {
            inflater.end();
        }
    }

    private void readRows(List<Span> critical, ImageInfo image) throws IOException {
        ImageReader reader = JdkReaders.png();
        try (ImageExcerpt input = new ImageExcerpt(bytes, critical, allowance)) {
            reader.setInput(input, true, true);
            ImageReadParam keep = reader.getDefaultReadParam();
            // The reader decodes every row of each pass that touches the region, and one tile touches them all.
            keep.setSourceRegion(
                    new Rectangle(Math.min(ADAM7_TILE, image.width()), Math.min(ADAM7_TILE, image.height())));
            reader.read(0, keep);
        } finally {
            reader.dispose();
        }
    }

    private static RefusedException broken(String cause) {
        return Refusals.broken(ImageFormat.PNG, cause);
    }
}
