package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.List;

/** A PNG's IHDR chunk, and how much pixel data it promises. */
record PngHeader(ImageInfo image, int bitsPerPixel, boolean interlaced) {
    private record Pass(int firstColumn, int firstRow, int columnStep, int rowStep) {}

    private static final List<Pass> PLAIN = List.of(new Pass(0, 0, 1, 1));
    private static final List<Pass> ADAM7 = List.of(
            new Pass(0, 0, 8, 8),
            new Pass(4, 0, 8, 8),
            new Pass(0, 4, 4, 8),
            new Pass(2, 0, 4, 4),
            new Pass(0, 2, 2, 4),
            new Pass(1, 0, 2, 2),
            new Pass(0, 1, 1, 2));

    static PngHeader read(ImageBytes bytes, long start) throws RefusedException, IOException {
        ImageInfo image =
                Refusals.checkedSize(ImageFormat.PNG, bytes.bigEndian(start, 4), bytes.bigEndian(start + 4, 4));
        int depth = bytes.at(start + 8);
        if (Integer.bitCount(depth) != 1 || depth > 16) {
            throw Refusals.broken(ImageFormat.PNG, "its header gives a bit depth of " + depth);
        }
        int colourType = bytes.at(start + 9);
        int samples = switch (colourType) {
            case 0, 3 -> 1;
            case 4 -> 2;
            case 2 -> 3;
            case 6 -> 4;
            default -> throw Refusals.broken(ImageFormat.PNG, "its header gives a colour type of " + colourType);
        };
        return new PngHeader(image, depth * samples, bytes.at(start + 12) != 0);
    }

    long rowBytes() {
        return bytesFor(image.width());
    }

    /** The size of the inflated data: every row of every pass, each with its filter byte. */
    long filteredBytes() {
        long total = 0;
        for (Pass pass : interlaced ? ADAM7 : PLAIN) {
            long columns = ((long) image.width() - pass.firstColumn() + pass.columnStep() - 1) / pass.columnStep();
            long rows = ((long) image.height() - pass.firstRow() + pass.rowStep() - 1) / pass.rowStep();
            total += columns == 0 ? 0 : rows * (1 + bytesFor(columns));
        }
        return total;
    }

    private long bytesFor(long pixels) {
        return (pixels * bitsPerPixel + 7) / 8;
    }
}
