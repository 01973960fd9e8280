package dev.slotgate.images;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Code;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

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
    void oneRowMustFitTheMemoryBudget() {
        assertRefused(header(200_000_000, 1), Code.TOO_LARGE, "memory budget");
    }

    @Test
    void tallPageFitsTheMemoryBudget() throws Exception {
        assertThat(validate(png(1920, 30_000, deflate(new byte[1 + 4 * 1920], 30_000))))
                .isEqualTo(new ImageInfo(ImageFormat.PNG, 1920, 30_000));
    }

    private static byte[] png(int width, int height, byte[] pixels) {
        return join(header(width, height), chunk("IDAT", pixels), END);
    }

    /** The signature, and the header of an image with eight bits each of red, green, blue and alpha. */
    private static byte[] header(int width, int height) {
        byte[] fields = ByteBuffer.allocate(13)
                .putInt(width)
                .putInt(height)
                .put((byte) 8)
                .put((byte) 6)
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
