package dev.slotgate.images;

import java.io.IOException;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.spi.ImageReaderSpi;

/** The JDK's own reader, whose behaviour the checks rely on, whatever plug-ins a class loader offers. */
final class JdkJpegReader {
    private static final ImageReaderSpi PROVIDER = provider();

    private JdkJpegReader() {}

    static ImageReader create() throws IOException {
        return PROVIDER.createReaderInstance();
    }

    private static ImageReaderSpi provider() {
        for (Iterator<ImageReader> readers = ImageIO.getImageReadersByFormatName("jpeg"); readers.hasNext(); ) {
            ImageReader reader = readers.next();
            ImageReaderSpi provider = reader.getOriginatingProvider();
            reader.dispose();
            if (provider.getClass().getModule().equals(ImageIO.class.getModule())) {
                return provider;
            }
        }
        throw new IllegalStateException("this Java runtime has no reader for JPEG");
    }
}
