package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;

/** Does what {@link Images#validate} does, here or in another process. */
public interface ImageValidator {
    ImageInfo validate(SeekableByteChannel bytes) throws RefusedException, IOException;
}
