package dev.slotgate.service.signing;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The signing key in a file that may be replaced at any time. A new key is in use within a second. */
public final class RotatingKey implements Supplier<SigningKey> {
    private static final Logger LOG = LoggerFactory.getLogger(RotatingKey.class);
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Path file;
    private SigningKey key;
    private long readAt = System.nanoTime();

    public RotatingKey(Path file) throws IOException {
        this.file = file;
        this.key = SigningKey.load(file);
        LOG.info("Signing key loaded key={}", key.id());
    }

    /** A file that cannot be read leaves the last key in use: it is the hosts that revoke a key. */
    @Override
    public synchronized SigningKey get() {
        if (System.nanoTime() - readAt > FRESH.toNanos()) {
            readAt = System.nanoTime();
            try {
                SigningKey found = SigningKey.load(file);
                if (!found.id().equals(key.id())) {
                    LOG.info("Signing key changed key={}", found.id());
                    key = found;
                }
            } catch (IOException e) {
                LOG.error("Signing key cannot be read, so the last one stays in use cause={}", e.toString());
            }
        }
        return key;
    }
}
