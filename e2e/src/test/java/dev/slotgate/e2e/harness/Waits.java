package dev.slotgate.e2e.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long the tests wait for anything. It only ends a test that would hang, so it suits the slowest machine. An emulated one multiplies it. */
public final class Waits {
    public static final Duration LIMIT =
            Duration.ofSeconds(90).multipliedBy(Integer.getInteger("slotgate.patience", 1));

    private Waits() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .dontCatchUncaughtExceptions()
                .pollInSameThread();
    }
}
