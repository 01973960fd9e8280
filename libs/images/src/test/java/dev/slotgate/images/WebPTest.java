package dev.slotgate.images;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Code;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebPTest extends Validating {
    /** The lossy encoder ends its stream with up to two bytes that no decoder needs. */
    @ParameterizedTest
    @CsvSource({"WEBP_LOSSY,'VP8 ',2", "WEBP_LOSSLESS,VP8L,0", "WEBP_PALETTE,VP8L,0"})
    void matchingSizesDoNotMendACutBitstream(Samples sample, String type, int slack) throws Exception {
        byte[] data = dataOf(sample, type);
        assertThat(validate(riff(chunk(type, data)))).isEqualTo(sample.info());
        for (int length = 0; length < data.length - slack; length++) {
            byte[] cut = chunk(type, Arrays.copyOf(data, length));
            assertRefused(riff(cut, chunk("EXIF", new byte[1000])), Code.NOT_AN_IMAGE, "WEBP");
        }
    }

    @ParameterizedTest
    @CsvSource({"WEBP_ALPHA", "WEBP_RAW_ALPHA"})
    void alphaPlaneMustBeWhole(Samples sample) throws Exception {
        byte[] header = chunk("VP8X", dataOf(sample, "VP8X"));
        byte[] alpha = dataOf(sample, "ALPH");
        byte[] colour = chunk("VP8 ", dataOf(sample, "VP8 "));
        assertThat(validate(riff(header, chunk("ALPH", alpha), colour))).isEqualTo(sample.info());
        assertRefused(riff(header, chunk("ALPH", alpha)), Code.NOT_AN_IMAGE, "no pixel data");
        for (int length = 0; length < alpha.length; length++) {
            assertRefused(riff(header, chunk("ALPH", Arrays.copyOf(alpha, length)), colour), Code.NOT_AN_IMAGE, "WEBP");
        }
    }

    @Test
    void everyFrameOfAnAnimationIsDecoded() throws Exception {
        Samples sample = Samples.WEBP_ANIMATED;
        byte[] header = join(chunk("VP8X", dataOf(sample, "VP8X")), chunk("ANIM", dataOf(sample, "ANIM")));
        byte[] first = chunk("ANMF", dataOf(sample, "ANMF"));
        byte[] bounds = Arrays.copyOf(dataOf(sample, "ANMF"), 16);
        byte[] pixels = dataOf(sample, "VP8L");

        assertThat(validate(riff(header, first, chunk("ANMF", join(bounds, chunk("VP8L", pixels))))))
                .isEqualTo(sample.info());
        byte[] cut = chunk("VP8L", Arrays.copyOf(pixels, pixels.length - 1));
        assertRefused(riff(header, first, chunk("ANMF", join(bounds, cut))), Code.NOT_AN_IMAGE, "WEBP");
        assertRefused(riff(header), Code.NOT_AN_IMAGE, "no frame");
    }

    @Test
    void canvasMustMatchThePixelsAndTheLimit() {
        byte[] pixels = chunk("VP8L", dataOf(Samples.WEBP_LOSSLESS, "VP8L"));
        byte[] canvas = new byte[10];
        assertRefused(riff(chunk("VP8X", canvas), pixels), Code.NOT_AN_IMAGE, "does not match");
        Arrays.fill(canvas, 4, 10, (byte) 0xff);
        assertRefused(riff(chunk("VP8X", canvas), pixels), Code.TOO_LARGE, "200 megapixels");
    }

    @Test
    void tallestLosslessPageFitsTheMemoryBudget() throws Exception {
        byte[] file = new Lossless(1920, 16_383).put(0, 3).oneColour(0, 0).file();
        assertThat(validate(file)).isEqualTo(new ImageInfo(ImageFormat.WEBP, 1920, 16_383));
    }

    @Test
    void floodOfCodeTablesStopsAtTheMemoryBudget() {
        // No transform, no cache, and an entropy image whose one pixel asks for 65,536 groups of codes.
        Lossless flood =
                new Lossless(4, 4).put(0, 2).put(1, 1).put(0, 3).put(0, 1).oneColour(255, 255);
        for (int group = 0; group < 65_536; group++) {
            flood.oneColour(0, 0);
        }
        assertRefused(flood.file(), Code.TOO_LARGE, "memory budget");
    }

    @Test
    void floodOfTransformsStopsAtTheMemoryBudget() {
        Lossless flood = new Lossless(4000, 4000);
        for (int transform = 0; transform < 1000; transform++) {
            // A predictor for each block of 4 x 4 pixels.
            flood.put(1, 1).put(0, 2).put(0, 3).put(0, 1).oneColour(0, 0);
        }
        assertRefused(flood.file(), Code.TOO_LARGE, "memory budget");
    }

    /** A lossless bitstream, written field by field. */
    private static final class Lossless {
        private final BitSet bits = new BitSet();
        private int length;

        Lossless(int width, int height) {
            put(0x2f, 8).put(width - 1, 14).put(height - 1, 14).put(0, 4);
        }

        Lossless put(int value, int count) {
            for (int bit = 0; bit < count; bit++) {
                bits.set(length++, ((value >> bit) & 1) == 1);
            }
            return this;
        }

        /** Five codes of one symbol each, after which a pixel takes no bits at all. */
        Lossless oneColour(int green, int red) {
            for (int symbol : new int[] {green, red, 0, 0, 0}) {
                put(0b101, 3).put(symbol, 8);
            }
            return this;
        }

        byte[] file() {
            return riff(chunk("VP8L", Arrays.copyOf(bits.toByteArray(), (length + 7) / 8)));
        }
    }

    private static byte[] dataOf(Samples sample, String type) {
        byte[] file = sample.bytes();
        int start = latin1(file).indexOf(type) + 8;
        return Arrays.copyOfRange(
                file, start, start + ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getInt(start - 4));
    }

    private static byte[] riff(byte[]... chunks) {
        return chunk("RIFF", join(latin1("WEBP"), join(chunks)));
    }

    private static byte[] chunk(String type, byte[] data) {
        return ByteBuffer.allocate(8 + data.length + data.length % 2)
                .order(LITTLE_ENDIAN)
                .put(latin1(type))
                .putInt(data.length)
                .put(data)
                .array();
    }
}
