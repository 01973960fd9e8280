package dev.slotgate.images;

import java.io.IOException;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.spi.ImageReaderSpi;

/** The JDK's own readers, whose behaviour the checks rely on, whatever plug-ins a class loader offers. */
final class JdkReaders {
    private static final ImageReaderSpi PNG = provider("png");
    private static final ImageReaderSpi JPEG = provider("jpeg");

    private JdkReaders() {}

    static ImageReader png() throws IOException {
        return PNG.createReaderInstance();
    }

    static ImageReader jpeg() throws IOException {
        return JPEG.createReaderInstance();
    }

    private static ImageReaderSpi provider(String format) {
        for (Iterator<ImageReader> readers = ImageIO.getImageReadersByFormatName(format); readers.hasNext(); ) {
            ImageReader reader = readers.next();
            ImageReaderSpi provider = reader.getOriginatingProvider();
            reader.dispose();
            if (provider.getClass().getModule().equals(ImageIO.class.getModule())) {
                return provider;
            }
        }
        throw new IllegalStateException("this Java runtime has no reader for " + format);
    }
}
