package dev.slotgate.images;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Code;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose checksums are all right, so that each is refused for the one fault that it has. */
class PngTest extends Validating {
    private static final byte[] END = chunk("IEND", new byte[0]);
    private static final byte[] ROW = new byte[1 + 4 * 4];

    @Test
    void zlibStreamMustReachItsEnd() throws Exception {
        byte[] pixels = deflate(ROW, 4);
        assertThat(validate(png(4, 4, pixels)).width()).isEqualTo(4);
        for (int length = 0; length < pixels.length; length++) {
            assertRefused(png(4, 4, Arrays.copyOf(pixels, length)), Code.NOT_AN_IMAGE, "incomplete");
        }
        pixels[pixels.length - 1] ^= 1;
        assertRefused(png(4, 4, pixels), Code.NOT_AN_IMAGE, "damaged");
    }

    @Test
    void rowsMustBeAsManyAsDeclared() throws Exception {
        assertRefused(png(4, 5, deflate(ROW, 4)), Code.NOT_AN_IMAGE, "incomplete");
        assertRefused(png(4, 3, deflate(ROW, 4)), Code.NOT_AN_IMAGE, "more pixel data");
    }

    @Test
    void lastRowIsDecodedToo() throws Exception {
        byte[] rows = new byte[ROW.length * 100];
        rows[ROW.length * 99] = 5;
        assertRefused(png(4, 100, deflate(rows, 1)), Code.NOT_AN_IMAGE, "filter");
    }

    @Test
    void pixelsMaySpanChunksOnlyIfTheseAreConsecutive() throws Exception {
        byte[] pixels = deflate(ROW, 4);
        byte[] first = join(header(4, 4), chunk("IDAT", Arrays.copyOf(pixels, 5)));
        byte[] rest = join(chunk("IDAT", Arrays.copyOfRange(pixels, 5, pixels.length)), END);

        assertThat(validate(join(first, chunk("IDAT", new byte[0]), rest)).width())
                .isEqualTo(4);
        assertRefused(join(first, chunk("tEXt", latin1("a\0b")), rest), Code.NOT_AN_IMAGE, "consecutive");
    }

    @Test
    void checksumCountsInAChunkThatNoDecoderReads() throws Exception {
        byte[] text = chunk("tEXt", latin1("a\0b"));
        text[8] ^= 1;
        assertRefused(join(header(4, 4), chunk("IDAT", deflate(ROW, 4)), text, END), Code.NOT_AN_IMAGE, "tEXt chunk");
    }

    @Test
    void textAndProfilesAreNeverInflated() throws Exception {
        byte[] notZlib = latin1("name\0\0would fail if it were inflated");
        byte[] file =
                join(header(4, 4), chunk("iCCP", notZlib), chunk("zTXt", notZlib), chunk("IDAT", deflate(ROW, 4)), END);
        assertThat(validate(file).width()).isEqualTo(4);
    }

    @Test
    void pixelLimitIsJudgedFromTheHeaderAlone() {
        assertRefused(header(20_000, 10_001), Code.TOO_LARGE, "200 megapixels");
        assertRefused(header(-1, -1), Code.TOO_LARGE, "4294967295 x 4294967295");
        assertRefused(header(20_000, 10_000), Code.NOT_AN_IMAGE, "IEND");
    }

    @Test
    void rowMayReachItsLimitButNotPassIt() {
        assertRefused(header(1 << 24, 1), Code.NOT_AN_IMAGE, "IEND");
        assertRefused(header((1 << 24) + 1, 1), Code.TOO_LARGE, "a row may take 64 MiB");
    }

    @Test
    void timeCountsWhileNothingComesOut() {
        images = new Images(256 << 20, Duration.ZERO);
        byte[] emptyBlock = {0x78, 0x01, 0, 0, 0, -1, -1};
        assertRefused(png(1, 1, emptyBlock), Code.TOO_LARGE, "takes more than");
    }

    @Test
    void rowsMayBeLongerThanAnyBuffer() throws Exception {
        byte[] row = new byte[1 + 4 * 50_000];
        Arrays.fill(row, 1, row.length, (byte) 0xff);
        assertThat(validate(png(50_000, 3, deflate(row, 3))).width()).isEqualTo(50_000);

        byte[] rows = join(row, row, row);
        rows[2 * row.length] = 5;
        assertRefused(png(50_000, 3, deflate(rows, 1)), Code.NOT_AN_IMAGE, "filter 5");
    }

    @Test
    void bytesAfterTheZlibStreamAreIgnored() throws Exception {
        byte[] padded = chunk("IDAT", join(deflate(ROW, 4), new byte[9]));
        assertThat(agreesWithImageIo(join(header(4, 4), padded, chunk("IDAT", latin1("more")), END)))
                .isTrue();
    }

    @Test
    void lastRowMustBeWhole() throws Exception {
        assertRefused(png(4, 1, deflate(new byte[ROW.length - 1], 1)), Code.NOT_AN_IMAGE, "incomplete");
        assertRefused(png(4, 1, deflate(new byte[ROW.length + 1], 1)), Code.NOT_AN_IMAGE, "more pixel data");
    }

    @Test
    void headerIsAcceptedExactlyIfImageIoDecodesIt() throws Exception {
        int accepted = 0;
        for (int colours = 0; colours < 8; colours++) {
            int samples = new int[] {1, 1, 3, 1, 2, 1, 4, 1}[colours];
            for (int depth : new int[] {0, 1, 2, 3, 4, 8, 16, 32}) {
                byte[] pixels = chunk("IDAT", deflate(new byte[1 + (samples * depth + 7) / 8], 1));
                for (int methods : new int[] {0, 1, 2, 1 << 8, 1 << 16}) {
                    for (byte[] palette : List.of(new byte[0], chunk("PLTE", new byte[3]))) {
                        byte[] file = join(header(1, 1, depth, colours, methods), palette, pixels, END);
                        accepted += agreesWithImageIo(file) ? 1 : 0;
                    }
                }
            }
        }
        // PNG has 15 pairs of colour type and depth, of which 4 need a palette. Each may be interlaced.
        assertThat(accepted).isEqualTo(2 * (2 * 15 - 4));
    }

    @ParameterizedTest
    @CsvSource({"1,1", "1,9", "9,1", "2,3", "4,4", "5,5", "8,8", "13,10"})
    void filtersOfInterlacedRowsAreFoundWhereImageIoFindsThem(int width, int height) throws Exception {
        byte[] header = header(width, height, 2, 0, 1);
        int size = 0;
        while (!decodes(join(header, chunk("IDAT", deflate(new byte[size], 1)), END))) {
            size++;
        }
        assertThat(validate(join(header, chunk("IDAT", deflate(new byte[size], 1)), END)))
                .isEqualTo(new ImageInfo(ImageFormat.PNG, width, height));
        for (int at = 0; at < size; at++) {
            for (int value : new int[] {4, 5, 0x80}) {
                byte[] rows = new byte[size];
                rows[at] = (byte) value;
                agreesWithImageIo(join(header, chunk("IDAT", deflate(rows, 1)), END));
            }
        }
    }

    @Test
    void tallPageFitsTheMemoryBudget() throws Exception {
        assertThat(validate(png(1920, 30_000, deflate(new byte[1 + 4 * 1920], 30_000))))
                .isEqualTo(new ImageInfo(ImageFormat.PNG, 1920, 30_000));
    }

    /** Returns whether both accept the file. */
    private boolean agreesWithImageIo(byte[] file) throws Exception {
        boolean whole = decodes(file);
        if (whole) {
            assertThat(validate(file).format()).isEqualTo(ImageFormat.PNG);
        } else {
            assertRefused(file, Code.NOT_AN_IMAGE, "not a whole PNG");
        }
        return whole;
    }

    private static boolean decodes(byte[] file) {
        try {
            return ImageIO.read(new MemoryCacheImageInputStream(new ByteArrayInputStream(file))) != null;
        } catch (IOException e) {
            return false;
        }
    }

    private static byte[] png(int width, int height, byte[] pixels) {
        return join(header(width, height), chunk("IDAT", pixels), END);
    }

    /** The signature, and the header of an image with eight bits each of red, green, blue and alpha. */
    private static byte[] header(int width, int height) {
        return header(width, height, 8, 6, 0);
    }

    /** The methods are a byte each for compression, filtering and interlacing. */
    private static byte[] header(int width, int height, int depth, int colours, int methods) {
        byte[] fields = ByteBuffer.allocate(13)
                .putInt(width)
                .putInt(height)
                .put((byte) depth)
                .putInt(colours << 24 | methods)
                .array();
        return join(latin1(Png.SIGNATURE), chunk("IHDR", fields));
    }

    private static byte[] chunk(String type, byte[] data) {
        byte[] body = join(latin1(type), data);
        CRC32 checksum = new CRC32();
        checksum.update(body);
        return ByteBuffer.allocate(body.length + 8)
                .putInt(data.length)
                .put(body)
                .putInt((int) checksum.getValue())
                .array();
    }

    private static byte[] deflate(byte[] row, int times) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(bytes, new Deflater(Deflater.BEST_SPEED))) {
            for (int i = 0; i < times; i++) {
                out.write(row);
            }
        }
        return bytes.toByteArray();
    }
}
