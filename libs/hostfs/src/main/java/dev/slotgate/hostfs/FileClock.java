package dev.slotgate.hostfs;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** The clock that stamps files. It moves in ticks of a few milliseconds, and so lags the wall clock. */
public final class FileClock {
    private static final int CLOCK_REALTIME_COARSE = 5;
    private static final long POLL_NANOS = 250_000;

    private FileClock() {}

    /** Waits for a tick, and returns a time that is after every stamp so far and not after any stamp to come. */
    public static Instant divide() {
        Instant called = Instant.now().plusNanos(1_000);
        Instant tick = lastTick();
        // The second condition ends the wait if the wall clock is set back meanwhile.
        while (tick.isBefore(called) && tick.isAfter(called.minusSeconds(1))) {
            LockSupport.parkNanos(POLL_NANOS);
            tick = lastTick();
        }
        return tick.isBefore(called) ? tick : called;
    }

    private static Instant lastTick() {
        long[] time = new long[2];
        Linux.CALLS.clock_gettime(CLOCK_REALTIME_COARSE, time);
        return Instant.ofEpochSecond(time[0], time[1]);
    }
}
