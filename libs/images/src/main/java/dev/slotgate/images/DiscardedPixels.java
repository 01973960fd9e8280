package dev.slotgate.images;

import java.awt.Point;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.WritableRaster;
import org.jspecify.annotations.Nullable;

/**
 * A raster of any size that keeps nothing, for the lossless WebP decoder. How that bitstream is read never depends on
 * the colour of an earlier pixel, only on whether a reference to one stays inside the image, which is checked here.
 */
final class DiscardedPixels extends WritableRaster {
    private static final int BANDS = 4;
    private static final int PIXELS_PER_TIME_CHECK = 1 << 16;

    private final Allowance allowance;
    private @Nullable DiscardedPixels packed;
    private long written;

    DiscardedPixels(int width, int height, Allowance allowance) {
        super(
                new PixelInterleavedSampleModel(
                        DataBuffer.TYPE_BYTE, width, height, BANDS, BANDS * width, new int[] {0, 1, 2, 3}),
                new DataBufferByte(BANDS),
                new Point());
        this.allowance = allowance;
    }

    boolean hasBegun() {
        return written > 0 || (packed != null && packed.hasBegun());
    }

    /** The decoder writes to a child, which is narrower where several palette indices share a pixel. */
    @Override
    public WritableRaster createWritableChild(
            int x, int y, int width, int height, int childX, int childY, int @Nullable [] bands) {
        packed = new DiscardedPixels(width, height, allowance);
        return packed;
    }

    @Override
    public Object getDataElements(int x, int y, @Nullable Object pixel) {
        if ((long) y * width + x < 0) {
            throw new IndexOutOfBoundsException("a reference points before the first pixel");
        }
        return pixel == null ? new byte[BANDS] : pixel;
    }

    @Override
    public void setDataElements(int x, int y, Object pixel) {
        if (y >= height) {
            throw new IndexOutOfBoundsException("a run goes past the last pixel");
        }
        if (++written % PIXELS_PER_TIME_CHECK == 0) {
            allowance.checkTime();
        }
    }

    @Override
    public int getSample(int x, int y, int band) {
        return 0;
    }
}
