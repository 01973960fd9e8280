package dev.slotgate.e2e.harness;

import dev.slotgate.schemas.Digests;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Random;
import javax.imageio.ImageIO;

/** Images for the tests to publish. */
public final class Pictures {
    private Pictures() {}

    /** A square PNG that does not compress, and that differs for each side. */
    public static byte[] noise(int side) throws IOException {
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, side, side, new Random(side).ints((long) side * side).toArray(), 0, side);
        return encode(image, "png");
    }

    /** An image in full colour, whose pixels would take three bytes each if they were kept. */
    public static byte[] blank(int width, int height, String format) throws IOException {
        return encode(new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR), format);
    }

    public static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(Digests.sha256().digest(bytes));
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, format, bytes);
        return bytes.toByteArray();
    }
}
