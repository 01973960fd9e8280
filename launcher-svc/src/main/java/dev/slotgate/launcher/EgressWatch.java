package dev.slotgate.launcher;

import dev.slotgate.events.Heartbeat;
import dev.slotgate.sandbox.network.EgressSession;
import dev.slotgate.schemas.egress.EgressEvent;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Metrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Asks egress-svc how it is. That service has no login to Kafka, so the launcher sends its heartbeat. */
public final class EgressWatch {
    private final Path folder;

    public EgressWatch(Path folder) {
        this.folder = folder;
    }

    void describe(Heartbeat.Builder beat) {
        try {
            beat.setVersion(status().version());
        } catch (IOException e) {
            beat.setFault(explain(e));
        }
    }

    public Optional<String> fault() {
        try {
            status();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(explain(e));
        }
    }

    /** For a service that has no HTTP port of its own. The caller keeps this watch, which the meters refer to weakly. */
    public void exportMetrics() throws IOException {
        for (String name : status().metrics().keySet()) {
            ToDoubleFunction<EgressWatch> value = watch -> watch.metric(name);
            if (name.endsWith(".total")) {
                FunctionCounter.builder(name, this, value).register(Metrics.globalRegistry);
            } else {
                Gauge.builder(name, this, value).register(Metrics.globalRegistry);
            }
        }
    }

    private double metric(String name) {
        try {
            return status().metrics().getOrDefault(name, 0L);
        } catch (IOException e) {
            return Double.NaN;
        }
    }

    private EgressEvent.Status status() throws IOException {
        try {
            return EgressSession.ping(folder);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    private static String explain(IOException cause) {
        return "egress-svc does not answer: " + cause.getMessage();
    }
}
