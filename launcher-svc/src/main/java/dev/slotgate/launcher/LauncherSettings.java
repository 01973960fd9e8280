package dev.slotgate.launcher;

import dev.slotgate.hostagent.scheduling.Capacity;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** How much a launcher takes on. */
@ConfigMapping(prefix = "slotgate.launcher")
public interface LauncherSettings {
    @WithDefault("128")
    int maxRunning();

    @WithDefault("64")
    int maxRunningPerOwner();

    @WithDefault("512")
    int maxQueued();

    @WithDefault("128")
    int maxQueuedPerOwner();

    /** How long running steps may go on once the launcher has been told to stop. */
    @WithDefault("10")
    int drainSeconds();

    /** The memory that steps must leave to the host. Default: 1 GiB and a sixteenth of it, but at most half. */
    OptionalLong reservedMemoryBytes();

    /** Set where the broker keeps its topics on this host. */
    Optional<Path> brokerFolder();

    default Capacity running() {
        return new Capacity(
                atLeast(1, maxRunning(), "max-running"), atLeast(1, maxRunningPerOwner(), "max-running-per-owner"));
    }

    default Capacity queued() {
        return new Capacity(
                atLeast(0, maxQueued(), "max-queued"), atLeast(0, maxQueuedPerOwner(), "max-queued-per-owner"));
    }

    default OptionalLong reservedMemory() {
        if (reservedMemoryBytes().orElse(0) < 0) {
            throw new IllegalArgumentException("slotgate.launcher.reserved-memory-bytes cannot be negative");
        }
        return reservedMemoryBytes();
    }

    default Duration drain() {
        return Duration.ofSeconds(atLeast(0, drainSeconds(), "drain-seconds"));
    }

    private static int atLeast(int least, int value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(
                    "slotgate.launcher." + name + " is " + value + ", and must be at least " + least);
        }
        return value;
    }
}
