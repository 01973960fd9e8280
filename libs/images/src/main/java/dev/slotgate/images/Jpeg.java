package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.awt.Rectangle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/**
 * Decodes a baseline or progressive JPEG. The decoder fills in for missing data with only a warning, and reports just
 * its first, so any warning is a refusal. It takes missing scans in silence, so those are counted here.
 */
final class Jpeg {
    static final String SIGNATURE = "\377\330\377";

    private static final int MARKER = 0xff;
    private static final int BASELINE = 0xc0;
    private static final int EXTENDED = 0xc1;
    private static final int PROGRESSIVE = 0xc2;
    private static final int HUFFMAN_TABLES = 0xc4;
    private static final int FIRST_RESTART = 0xd0;
    private static final int LAST_RESTART = 0xd7;
    private static final int END_OF_IMAGE = 0xd9;
    private static final int START_OF_SCAN = 0xda;
    private static final int QUANTIZATION_TABLES = 0xdb;
    private static final int RESTART_INTERVAL = 0xdd;
    private static final int FIRST_METADATA = 0xe0;

    /** A scan of a few bytes can cost a pass over the whole image. Encoders write about ten. */
    private static final int MAX_SCANS = 100;

    private static final int MAX_SEGMENTS = 10_000;
    private static final long READER_HEAP = 1 << 20;

    private final ImageBytes bytes;
    private final Allowance allowance;
    private final List<Span> forDecoder = new ArrayList<>(List.of(new Span(0, 2)));

    Jpeg(ImageBytes bytes, Allowance allowance) {
        this.bytes = bytes;
        this.allowance = allowance;
    }

    ImageInfo decode() throws RefusedException, IOException {
        JpegFrame frame = walkSegments();
        if (!frame.isComplete()) {
            throw broken("some of its scans are missing");
        }
        allowance.reserve(READER_HEAP, frame.nativeBytes());
        readScans(frame);
        return frame.image();
    }

    private JpegFrame walkSegments() throws RefusedException, IOException {
        JpegFrame frame = null;
        for (long position = 2; forDecoder.size() < MAX_SEGMENTS; ) {
            long start = markerAt(position);
            int marker = bytes.at(start + 1);
            if (marker == END_OF_IMAGE) {
                if (frame == null) {
                    throw broken("it has no frame");
                }
                forDecoder.add(new Span(start, start + 2));
                return frame;
            }
            position = start + 2 + bytes.bigEndian(start + 2, 2);
            switch (marker) {
                case BASELINE, EXTENDED, PROGRESSIVE -> {
                    if (frame != null) {
                        throw broken("it has two frames");
                    }
                    frame = new JpegFrame(bytes, start + 4, marker == PROGRESSIVE);
                }
                case START_OF_SCAN -> {
                    if (frame == null) {
                        throw broken("a scan comes before its frame");
                    }
                    frame.addScan(bytes, start + 4);
                    if (frame.scans() > MAX_SCANS) {
                        throw Refusals.overBudget("the JPEG image has more than " + MAX_SCANS + " scans");
                    }
                    position = endOfScan(position);
                }
                case HUFFMAN_TABLES, QUANTIZATION_TABLES, RESTART_INTERVAL -> {}
                default -> {
                    if (marker < FIRST_METADATA) {
                        throw broken("marker %02X at byte %d belongs to neither baseline nor progressive JPEG"
                                .formatted(marker, start));
                    }
                }
            }
            if (marker < FIRST_METADATA) {
                forDecoder.add(new Span(start, position));
            }
        }
        throw Refusals.overBudget("the JPEG image has more than " + MAX_SEGMENTS + " segments");
    }

    /** Where the marker at this position starts, after any fill bytes. */
    private long markerAt(long position) throws RefusedException, IOException {
        if (bytes.at(position) != MARKER) {
            throw broken("no segment starts at byte " + position);
        }
        long start = position;
        while (bytes.at(start + 1) == MARKER) {
            start++;
        }
        return start;
    }

    private long endOfScan(long start) throws IOException {
        for (long position = start; ; position++) {
            if (bytes.at(position) == MARKER) {
                int next = bytes.at(position + 1);
                if (next != 0 && next != MARKER && (next < FIRST_RESTART || next > LAST_RESTART)) {
                    return position;
                }
            }
        }
    }

    private void readScans(JpegFrame frame) throws RefusedException, IOException {
        List<String> warnings = new ArrayList<>();
        ImageReader reader = JdkJpegReader.create();
        try (ImageExcerpt input = new ImageExcerpt(bytes, forDecoder, allowance)) {
            reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
            reader.setInput(input, true, true);
            ImageReadParam keep = reader.getDefaultReadParam();
            // A single scan is read only as far as the region. Several are each read whole, and drawn up to it.
            int row =
                    frame.scans() == 1 && !frame.isProgressive() ? frame.image().height() - 1 : 0;
            keep.setSourceRegion(new Rectangle(0, row, 1, 1));
            reader.readRaster(0, keep);
        } finally {
            reader.dispose();
        }
        if (!warnings.isEmpty()) {
            throw broken("its data is cut short or damaged (" + warnings.get(0) + ")");
        }
    }

    private static RefusedException broken(String cause) {
        return Refusals.broken(ImageFormat.JPEG, cause);
    }
}
