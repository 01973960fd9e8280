package dev.slotgate.artifact.images;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Locale;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Validates an image by decoding it. */
public final class Images {
    public static final long MAX_BYTES = 64L << 20;

    private Images() {}

    public static ImageInfo validate(SeekableByteChannel bytes) throws RefusedException, IOException {
        if (bytes.size() > MAX_BYTES) {
            throw Refusal.of(Code.TOO_LARGE, "the image is over 64 MiB", "capture less").exception();
        }
        try (var in = new MemoryCacheImageInputStream(Channels.newInputStream(bytes.position(0)))) {
            var readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext()) {
                throw new IIOException("the file is not PNG, JPEG or WebP");
            }
            var reader = readers.next();
            reader.setInput(in);
            var format = ImageFormat.valueOf(reader.getFormatName().toUpperCase(Locale.ROOT));
            var image = reader.read(0);
            return new ImageInfo(format, image.getWidth(), image.getHeight());
        } catch (IIOException | IllegalArgumentException e) {
            throw Refusal.of(Code.NOT_AN_IMAGE, e.toString(), "save the image again").exception();
        }
    }
}
