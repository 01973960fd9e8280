package dev.slotgate.images;
import java.nio.channels.SeekableByteChannel;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;

/** Does what {@link Images#validate} does, here or in another process. */
public interface ImageValidator {
    ImageInfo validate(SeekableByteChannel bytes) throws RefusedException, IOException;
}
