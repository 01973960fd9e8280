package dev.slotgate.images;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Checks a PNG's chunks through IEND. ImageIO would not do: it reads neither checksums nor anything after the last row. */
final class Png {
    static final String SIGNATURE = "\211PNG\r\n\032\n";

    private static final Pattern CHUNK_TYPE = Pattern.compile("[A-Za-z]{4}");
    private static final int HEADER_LENGTH = 13;
    private static final int LARGEST_PALETTE = 256 * 3;
    private static final PartReader IGNORED = part -> {};

    private record Chunk(String type, Span data) {
        Span whole() {
            return new Span(data.start() - 8, data.end() + 4);
        }
    }

    private interface PartReader {
        void accept(ByteBuffer part) throws RefusedException;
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
        read(first, IGNORED);
        PngHeader header = PngHeader.read(bytes, first.data().start());
        try (PngPixels pixels = new PngPixels(header, allowance)) {
            walkChunks(first.whole().end(), header, pixels);
            pixels.requireComplete();
        }
        return header.image();
    }

    private void walkChunks(long start, PngHeader header, PngPixels pixels) throws RefusedException, IOException {
        boolean hasPalette = false;
        boolean hasPixels = false;
        String previous = "IHDR";
        for (long position = start; !previous.equals("IEND"); ) {
            Chunk chunk = chunkAt(position);
            switch (chunk.type()) {
                case "PLTE" -> {
                    long length = chunk.data().length();
                    if (hasPalette || hasPixels || length == 0 || length % 3 != 0 || length > LARGEST_PALETTE) {
                        throw broken("its palette is misplaced or has a wrong length");
                    }
                    hasPalette = true;
                }
                case "IDAT" -> {
                    if (header.needsPalette() && !hasPalette) {
                        throw broken("it has no palette before its pixel data");
                    }
                    if (hasPixels && !previous.equals("IDAT")) {
                        throw broken("its IDAT chunks are not consecutive");
                    }
                    hasPixels = true;
                }
                case "IEND" -> {
                    if (!hasPixels) {
                        throw broken("it has no IDAT chunk");
                    }
                }
                default -> {
                    if (Character.isUpperCase(chunk.type().charAt(0))) {
                        throw broken("it has an unexpected critical chunk, " + chunk.type());
                    }
                }
            }
            read(chunk, chunk.type().equals("IDAT") ? pixels::accept : IGNORED);
            previous = chunk.type();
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

    /** Hands the chunk's data to the reader, and then verifies its checksum. */
    private void read(Chunk chunk, PartReader reader) throws RefusedException, IOException {
        CRC32 checksum = new CRC32();
        checksum.update(chunk.type().getBytes(US_ASCII));
        long end = chunk.data().end();
        for (long position = chunk.data().start(); position < end; ) {
            ByteBuffer part = bytes.some(position, end);
            position += part.remaining();
            checksum.update(part.duplicate());
            reader.accept(part);
        }
        if (checksum.getValue() != bytes.bigEndian(end, 4)) {
            throw broken("its %s chunk at byte %d has a wrong checksum"
                    .formatted(chunk.type(), chunk.whole().start()));
        }
    }

    static RefusedException broken(String cause) {
        return Refusals.broken(ImageFormat.PNG, cause);
    }
}
