package dev.slotgate.e2e.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long the tests wait for anything. It only ends a test that would hang, so it suits the slowest machine. An emulated one multiplies it. */
public final class Waits {
    private static final int SLOWDOWN = Integer.getInteger("slotgate.slowdown", 1);

    public static final Duration LIMIT = Duration.ofSeconds(90).multipliedBy(SLOWDOWN);

    private Waits() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50).multipliedBy(SLOWDOWN))
                .dontCatchUncaughtExceptions()
                .pollInSameThread();
    }
}
