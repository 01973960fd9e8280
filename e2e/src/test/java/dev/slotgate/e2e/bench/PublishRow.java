package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Instance;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Random;
import javax.imageio.ImageIO;

/** Publishing, from request to result, against decoding and copying the file in this process. */
final class PublishRow {
    private PublishRow() {}

    static void measure(Instance instance) throws Exception {
        byte[] png = page();
        Path original = Files.write(instance.site().root().resolve("page.png"), png);
        Path copy = instance.site().root().resolve("copy.png");
        try (Connection tab = new Connection(instance.client(), "alice", "bench")) {
            Path staged = tab.open().resolve("page.png");
            Table.Trial publish = millis(() -> LaunchRows.requireSuccess(
                    tab.publish("page.png", "shots/page.png").write("shots").send()));
            Table.compare(
                    "Publishing a 1920 x 1080 PNG of %d kB, against ImageIO and a synced copy"
                            .formatted(png.length / 1000),
                    " ms",
                    100,
                    () -> {
                        Connection.stage(staged, png);
                        return publish.run();
                    },
                    millis(() -> {
                        Objects.requireNonNull(ImageIO.read(original.toFile()));
                        Files.copy(original, copy, REPLACE_EXISTING);
                        try (FileChannel written = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                            written.force(true);
                        }
                    }));
        }
    }

    /** Compresses about as a web page does: lines of specks for text, and one picture. */
    private static byte[] page() throws IOException {
        Random random = new Random(1);
        BufferedImage image = new BufferedImage(1920, 1080, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                boolean picture = x > 1400 && y < 300;
                boolean ink = x < 1300 && y % 24 < 12 && random.nextInt(4) == 0;
                image.setRGB(x, y, picture ? random.nextInt() & 0x3f3f3f : ink ? 0x202020 : 0xffffff);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return bytes.toByteArray();
    }
}
