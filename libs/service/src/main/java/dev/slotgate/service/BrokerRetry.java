package dev.slotgate.service;

import java.time.Duration;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out a broker outage inside a channel's handler, where an exception would stop the channel for good. */
public final class BrokerRetry {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerRetry.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private BrokerRetry() {}

    public static <T> T untilAnswered(Supplier<T> repeatable) {
        while (true) {
            try {
                return repeatable.get();
            } catch (RetriableException e) {
                LOG.warn("Waiting for the broker cause={}", e.toString());
                pause();
            }
        }
    }

    /** The rest between two tries of something that must succeed in the end. */
    public static void pause() {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
