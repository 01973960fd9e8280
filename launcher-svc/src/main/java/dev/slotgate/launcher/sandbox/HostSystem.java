package dev.slotgate.launcher.sandbox;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One look at what the host gives to every step. Nothing in it decides what a step may not see, so steps that start
 * close together share one.
 */
record HostSystem(List<Claim> claims, AccountFiles accounts, long lookedAt) {
    private static final Duration FRESH = Duration.ofSeconds(1);

    private static volatile @Nullable HostSystem latest;

    static HostSystem now() throws IOException {
        HostSystem system = new HostSystem(SystemPaths.ofHost(), AccountFiles.ofHost(), System.nanoTime());
        latest = system;
        return system;
    }

    static HostSystem recent() throws IOException {
        HostSystem system = latest;
        return system != null && System.nanoTime() - system.lookedAt < FRESH.toNanos() ? system : now();
    }
}
