package dev.slotgate.unprivileged;

import dev.slotgate.images.Images;
import dev.slotgate.proxy.secrets.StepAuthority;
import dev.slotgate.schemas.RefusedException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import javax.imageio.ImageIO;

/** Opens what is needed later while this is still root: Java, or Slotgate, may be installed where only root can read. */
final class Preloading {
    /** One pixel. */
    private static final String WEBP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==";

    private Preloading() {}

    static void forEgress() throws IOException {
        // The search opens every jar, and they stay open.
        var unused = Collections.list(ClassLoader.getSystemResources("absent"));
        new StepAuthority().serverFor("preloading.invalid");
        InetAddress.getAllByName("localhost");
    }

    static void forImages() throws IOException {
        Path sample = Path.of("sample");
        try {
            for (String format : List.of("png", "jpeg")) {
                ImageIO.write(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), format, sample.toFile());
                validate(sample);
            }
            validate(Files.write(sample, Base64.getDecoder().decode(WEBP)));
        } catch (RefusedException e) {
            throw new IOException(e);
        } finally {
            Files.deleteIfExists(sample);
        }
    }

    private static void validate(Path file) throws IOException, RefusedException {
        try (SeekableByteChannel bytes = Files.newByteChannel(file)) {
            Images.validate(bytes);
        }
    }
}
