package dev.slotgate.gateway;

import static java.util.Objects.requireNonNullElseGet;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's way to Kafka, which is an orchestrator's: every instance must see every result from the moment that it sends, so its
 * consumers are in no group and on no channel. It connects at the first request, so an instance that nobody calls reads nothing.
 */
final class BrokerLink implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 5000;

    private final Bus bus;
    private volatile @Nullable SlotgateClient client;
    private volatile boolean used;
    private volatile boolean away;
    private volatile @Nullable Admin admin;

    BrokerLink(Bus bus) {
        this.bus = bus.withDefaults(Map.of(
                "max.block.ms", TIMEOUT_MILLIS,
                "request.timeout.ms", TIMEOUT_MILLIS,
                "delivery.timeout.ms", 2 * TIMEOUT_MILLIS,
                "default.api.timeout.ms", TIMEOUT_MILLIS));
    }

    /** It may block for a few seconds. */
    synchronized SlotgateClient client() throws HttpError {
        used = true;
        if (away) {
            throw HttpError.brokerAway();
        }
        SlotgateClient current = client;
        if (current != null && !current.hasEnded()) {
            return current;
        }
        try {
            if (current != null) {
                current.close();
            }
            current = SlotgateClient.connect(bus);
            client = current;
            return current;
        } catch (KafkaException e) {
            away = true;
            throw HttpError.brokerAway();
        }
    }

    boolean isAway() {
        return away;
    }

    /** Asks the broker whether it is there, and waits for the answer. For one thread. */
    void look() {
        if (!used) {
            return;
        }
        try {
            Admin asker = requireNonNullElseGet(admin, bus::admin);
            admin = asker;
            Bus.await(asker.describeCluster().nodes());
            away = false;
        } catch (KafkaException e) {
            away = true;
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(client).ifPresent(SlotgateClient::close);
        Optional.ofNullable(admin).ifPresent(open -> open.close(Duration.ZERO));
    }
}
