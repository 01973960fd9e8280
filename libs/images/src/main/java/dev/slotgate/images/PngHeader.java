package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.List;

/** A PNG's IHDR chunk, and the rows that it promises. */
record PngHeader(ImageInfo image, int bitsPerPixel, boolean needsPalette, boolean interlaced) {
    /** So many rows of one length, which includes the filter byte that each begins with. */
    record Rows(long count, long length) {}

    private record Pass(int firstColumn, int firstRow, int columnStep, int rowStep) {}

    private record ColourType(int samples, List<Integer> depths) {}

    /** Readers hold whole rows, and ImageIO counts the bits of one in an int. */
    private static final long LONGEST_ROW = 64L << 20;

    private static final int INDEXED = 3;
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
        int colours = bytes.at(start + 9);
        ColourType type = switch (colours) {
            case 0 -> new ColourType(1, List.of(1, 2, 4, 8, 16));
            case 2 -> new ColourType(3, List.of(8, 16));
            case INDEXED -> new ColourType(1, List.of(1, 2, 4, 8));
            case 4 -> new ColourType(2, List.of(8, 16));
            case 6 -> new ColourType(4, List.of(8, 16));
            default -> throw Png.broken("its header gives a colour type of " + colours);
        };
        if (!type.depths().contains(depth)) {
            throw Png.broken("its header gives a bit depth of %d for the colour type %d".formatted(depth, colours));
        }
        int interlace = bytes.at(start + 12);
        if (bytes.at(start + 10) != 0 || bytes.at(start + 11) != 0 || interlace > 1) {
            throw Png.broken("its header names an unknown method of compression, filtering or interlacing");
        }
        int bitsPerPixel = depth * type.samples();
        if ((long) image.width() * bitsPerPixel > 8 * LONGEST_ROW) {
            throw Refusals.tooLarge("the image is %d pixels wide, and a row may take %d MiB"
                    .formatted(image.width(), LONGEST_ROW >> 20));
        }
        return new PngHeader(image, bitsPerPixel, colours == INDEXED, interlace == 1);
    }

    /** What the pixel data inflates to, pass by pass. A pass that a small image leaves empty has no bytes at all. */
    List<Rows> rows() {
        return (interlaced ? ADAM7 : PLAIN)
                .stream()
                        .filter(pass -> pass.firstColumn() < image.width() && pass.firstRow() < image.height())
                        .map(this::rowsOf)
                        .toList();
    }

    private Rows rowsOf(Pass pass) {
        long columns = divideUp(image.width() - pass.firstColumn(), pass.columnStep());
        return new Rows(
                divideUp(image.height() - pass.firstRow(), pass.rowStep()), 1 + divideUp(columns * bitsPerPixel, 8));
    }

    private static long divideUp(long number, int divisor) {
        return (number + divisor - 1) / divisor;
    }
}
