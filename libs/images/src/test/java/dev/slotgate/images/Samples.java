package dev.slotgate.images;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Whole images of one small size. The WebP files are gradients and noise, encoded by libwebp's cwebp and webpmux. */
enum Samples {
    PNG(ImageFormat.PNG, encode("png", BufferedImage.TYPE_INT_ARGB, false)),
    PNG_INTERLACED(ImageFormat.PNG, encode("png", BufferedImage.TYPE_INT_RGB, true)),
    PNG_ONE_BIT(ImageFormat.PNG, encode("png", BufferedImage.TYPE_BYTE_BINARY, true)),
    PNG_PALETTE(ImageFormat.PNG, encode("png", BufferedImage.TYPE_BYTE_INDEXED, false)),
    PNG_SIXTEEN_BITS(ImageFormat.PNG, encode("png", BufferedImage.TYPE_USHORT_GRAY, false)),
    JPEG(ImageFormat.JPEG, encode("jpeg", BufferedImage.TYPE_INT_RGB, false)),
    JPEG_GREY(ImageFormat.JPEG, encode("jpeg", BufferedImage.TYPE_BYTE_GRAY, false)),
    JPEG_PROGRESSIVE(ImageFormat.JPEG, encode("jpeg", BufferedImage.TYPE_INT_RGB, true)),
    WEBP_LOSSY(ImageFormat.WEBP, load("lossy.webp")),
    WEBP_LOSSLESS(ImageFormat.WEBP, load("lossless.webp")),
    WEBP_PALETTE(ImageFormat.WEBP, load("palette.webp")),
    WEBP_ALPHA(ImageFormat.WEBP, load("alpha.webp")),
    WEBP_RAW_ALPHA(ImageFormat.WEBP, load("raw-alpha.webp")),
    WEBP_ANIMATED(ImageFormat.WEBP, load("animated.webp"));

    private static final int WIDTH = 24;
    private static final int HEIGHT = 18;

    private final ImageFormat format;

    @SuppressWarnings("ImmutableEnumChecker") // Only copies leave.
    private final byte[] bytes;

    Samples(ImageFormat format, byte[] bytes) {
        this.format = format;
        this.bytes = bytes;
    }

    byte[] bytes() {
        return bytes.clone();
    }

    ImageInfo info() {
        return new ImageInfo(format, WIDTH, HEIGHT);
    }

    private static byte[] encode(String format, int type, boolean progressive) {
        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, type);
        image.setRGB(0, 0, WIDTH, HEIGHT, new Random(1).ints(WIDTH * HEIGHT).toArray(), 0, WIDTH);
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam param = writer.getDefaultWriteParam();
        param.setProgressiveMode(progressive ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, new IIOImage(image, null, null), param);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] load(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
