package dev.slotgate.images;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Code;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JpegTest extends Validating {
    private static final String END = "\377\331";
    private static final String SCAN = "\377\332";
    private static final String BASELINE = "\377\300";
    private static final String PROGRESSIVE = "\377\302";

    @ParameterizedTest
    @EnumSource(names = {"JPEG", "JPEG_GREY", "JPEG_PROGRESSIVE"})
    void endMarkerDoesNotMendACutFile(Samples sample) {
        byte[] whole = sample.bytes();
        for (int length = 2; length < whole.length - END.length(); length++) {
            assertRefused(join(Arrays.copyOf(whole, length), latin1(END)), Code.NOT_AN_IMAGE, "JPEG");
        }
    }

    @Test
    void metadataNeverReachesTheDecoder() throws Exception {
        String whole = latin1(Samples.JPEG.bytes());
        String brokenProfile = "\377\342\0\024ICC_PROFILE\0\7\2junk";
        assertThat(validate(latin1(whole.substring(0, 2) + brokenProfile + whole.substring(2))))
                .isEqualTo(Samples.JPEG.info());
    }

    @Test
    void headerMayNotClaimMoreThanTheDataHolds() {
        assertRefused(claiming(Samples.JPEG, BASELINE, 14_000), Code.NOT_AN_IMAGE, "cut short");
        assertRefused(claiming(Samples.JPEG, BASELINE, 65_000), Code.TOO_LARGE, "200 megapixels");
    }

    @Test
    void progressiveCoefficientsMustFitTheMemoryBudget() {
        assertRefused(claiming(Samples.JPEG_PROGRESSIVE, PROGRESSIVE, 14_000), Code.TOO_LARGE, "memory budget");
    }

    @Test
    void thousandsOfScansAreRefusedUndecoded() {
        String whole = latin1(Samples.JPEG_PROGRESSIVE.bytes());
        int lastScan = whole.lastIndexOf(SCAN);
        String scans = whole.substring(lastScan, whole.length() - END.length()).repeat(3000);
        assertRefused(latin1(whole.substring(0, lastScan) + scans + END), Code.TOO_LARGE, "scans");
    }

    private static byte[] claiming(Samples sample, String frameMarker, int side) {
        byte[] bytes = sample.bytes();
        int size = latin1(bytes).indexOf(frameMarker) + 5;
        return ByteBuffer.wrap(bytes)
                .putShort(size, (short) side)
                .putShort(size + 2, (short) side)
                .array();
    }
}
