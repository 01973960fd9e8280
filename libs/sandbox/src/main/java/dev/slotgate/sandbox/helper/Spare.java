package dev.slotgate.sandbox.helper;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sandbox whose base is built while no step waits for it. Nothing has run in it, and it serves one step. */
final class Spare implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spare.class);

    private record Built(SandboxBase base, HelperConnection helper) {}

    private final ResidentHelper resident;
    private @Nullable Built built;

    Spare(ResidentHelper resident) {
        this.resident = resident;
    }

    /** It may have given up meanwhile, as when the host's mounts have changed. One with another base is dropped. */
    synchronized Optional<HelperConnection> take(SandboxBase base) {
        if (built == null || !built.base().equals(base)) {
            close();
            return Optional.empty();
        }
        HelperConnection taken = built.helper();
        built = null;
        return Optional.of(taken);
    }

    /** Returns before it is built. */
    synchronized void build(SandboxBase base) {
        try {
            if (built == null) {
                built = new Built(base, resident.fork(base, true));
            }
        } catch (IOException e) {
            LOG.debug("No spare sandbox could be made cause={}", e.toString());
        }
    }

    @Override
    public synchronized void close() {
        if (built != null) {
            built.helper().close();
            built = null;
        }
    }
}
