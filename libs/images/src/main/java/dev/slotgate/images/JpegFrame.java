package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A JPEG's frame header, and which of its coefficients the scans so far have delivered down to the last bit. */
final class JpegFrame {
    private static final int COEFFICIENTS = 64;
    private static final int BLOCK_SIDE = 8;

    private record Component(int id, int across, int down, BitSet delivered) {}

    private final ImageInfo image;
    private final boolean progressive;
    private final List<Component> components = new ArrayList<>();
    private int scans;

    JpegFrame(ImageBytes bytes, long start, boolean progressive) throws RefusedException, IOException {
        this.image =
                Refusals.checkedSize(ImageFormat.JPEG, bytes.bigEndian(start + 3, 2), bytes.bigEndian(start + 1, 2));
        this.progressive = progressive;
        for (int i = 0; i < bytes.at(start + 5); i++) {
            long entry = start + 6 + 3L * i;
            int sampling = bytes.at(entry + 1);
            components.add(new Component(bytes.at(entry), sampling >> 4, sampling & 0xf, new BitSet()));
        }
    }

    ImageInfo image() {
        return image;
    }

    boolean isProgressive() {
        return progressive;
    }

    int scans() {
        return scans;
    }

    void addScan(ImageBytes bytes, long start) throws IOException {
        scans++;
        int count = bytes.at(start);
        long selection = start + 1 + 2L * count;
        int first = progressive ? bytes.at(selection) : 0;
        int last = progressive ? bytes.at(selection + 1) : COEFFICIENTS - 1;
        boolean bitsRemain = progressive && (bytes.at(selection + 2) & 0xf) != 0;
        if (bitsRemain || first > last || last >= COEFFICIENTS) {
            return;
        }
        for (int i = 0; i < count; i++) {
            int id = bytes.at(start + 1 + 2L * i);
            components.stream()
                    .filter(component -> component.id() == id)
                    .forEach(component -> component.delivered().set(first, last + 1));
        }
    }

    boolean isComplete() {
        return scans > 0
                && components.stream()
                        .allMatch(component -> component.delivered().cardinality() == COEFFICIENTS);
    }

    /** What libjpeg holds outside the heap: for several scans every coefficient, and else a few rows of blocks. */
    long nativeBytes() {
        int unitWidth =
                BLOCK_SIDE * components.stream().mapToInt(Component::across).reduce(1, Math::max);
        int unitHeight =
                BLOCK_SIDE * components.stream().mapToInt(Component::down).reduce(1, Math::max);
        long columns = ((long) image.width() + unitWidth - 1) / unitWidth;
        long rows = progressive || scans > 1 ? (image.height() + unitHeight - 1) / unitHeight : 2;
        long blocksPerUnit = components.stream()
                .mapToInt(component -> component.across() * component.down())
                .sum();
        return columns * rows * blocksPerUnit * COEFFICIENTS * Short.BYTES;
    }
}
