package dev.slotgate.launcher;

import dev.slotgate.hostagent.scheduling.Capacity;
import java.time.Duration;
import org.eclipse.microprofile.config.Config;

/**
 * How much a launcher takes on.
 *
 * @param drain how long running steps may go on once the launcher has been told to stop
 */
record LauncherSettings(Capacity running, Capacity queued, Duration drain) {
    static LauncherSettings of(Config config) {
        return new LauncherSettings(
                new Capacity(number(config, "max-running", 128, 1), number(config, "max-running-per-owner", 64, 1)),
                new Capacity(number(config, "max-queued", 512, 0), number(config, "max-queued-per-owner", 128, 0)),
                Duration.ofSeconds(number(config, "drain-seconds", 10, 0)));
    }

    private static int number(Config config, String name, int usual, int least) {
        String key = "slotgate.launcher." + name;
        int value = config.getOptionalValue(key, Integer.class).orElse(usual);
        if (value < least) {
            throw new IllegalArgumentException(key + " is " + value + ", and must be at least " + least);
        }
        return value;
    }
}
