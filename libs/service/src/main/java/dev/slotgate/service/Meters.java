package dev.slotgate.service;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Result;
import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;

/** Every metric that Slotgate itself exports. No tag holds text that a sender chose, so their number is bounded. */
public final class Meters {
    private static final Duration[] BUCKETS = {
        Duration.ofMillis(10),
        Duration.ofMillis(25),
        Duration.ofMillis(100),
        Duration.ofMillis(250),
        Duration.ofSeconds(1),
        Duration.ofSeconds(5),
        Duration.ofSeconds(30),
        Duration.ofMinutes(5),
        Duration.ofHours(1)
    };

    private Meters() {}

    public static void decided(Decision decision) {
        if (decision.getVerdict() instanceof Refused refused) {
            Metrics.counter("slotgate.decisions", "code", refused.getDenial().getCode())
                    .increment();
            denied(refused.getDenial());
        } else {
            Metrics.counter("slotgate.decisions", "code", "APPROVED").increment();
        }
    }

    /** Counts a denial once, however often its call is repeated. */
    public static void denied(Denial denial) {
        Metrics.counter(
                        "slotgate.denials",
                        "stage",
                        denial.getStage().name(),
                        "code",
                        denial.getCode(),
                        "noise",
                        Boolean.toString(denial.getNoise()))
                .increment();
    }

    /** Times a request from the broker's append to its result. */
    public static void finished(Decision decision, Result result) {
        String kind = Keyword.parse(Kind.class, Objects.requireNonNullElse(result.getKind(), ""))
                .map(Kind::word)
                .orElse("unknown");
        Timer.builder("slotgate.request")
                .tags("kind", kind, "status", result.getStatus().name())
                .serviceLevelObjectives(BUCKETS)
                .register(Metrics.globalRegistry)
                .record(Duration.between(decision.getRequestedAt(), result.getTime()));
        Usage usage = result.getUsage();
        if (usage != null) {
            Metrics.timer("slotgate.step.wall").record(Duration.ofMillis(usage.getWallMillis()));
            Metrics.timer("slotgate.step.cpu").record(Duration.ofMillis(usage.getCpuMillis()));
            Metrics.summary("slotgate.step.peak.memory.bytes").record((double) usage.getPeakMemoryBytes());
        }
    }

    /** The memory that a host's steps share, and how much of it their caps have taken. */
    public static void stepMemory(Supplier<Number> shared, Supplier<Number> setAside) {
        Gauge.builder("slotgate.step.memory.shared.bytes", shared).register(Metrics.globalRegistry);
        Gauge.builder("slotgate.step.memory.set.aside.bytes", setAside).register(Metrics.globalRegistry);
    }

    public static void launches(Supplier<Number> running, Supplier<Number> queued) {
        Gauge.builder("slotgate.launches", running).tag("state", "running").register(Metrics.globalRegistry);
        Gauge.builder("slotgate.launches", queued).tag("state", "queued").register(Metrics.globalRegistry);
    }

    public static void outbox(String service, Supplier<Number> records) {
        Gauge.builder("slotgate.outbox.records", records)
                .tag("service", service)
                .register(Metrics.globalRegistry);
    }

    /** How many records a service has yet to read, or NaN while it cannot tell. */
    public static void lag(String service, Supplier<Number> records) {
        Gauge.builder("slotgate.lag.records", records).tag("service", service).register(Metrics.globalRegistry);
    }

    public static void gatewayAnswered(int status) {
        Metrics.counter("slotgate.gateway.answers", "status", Integer.toString(status))
                .increment();
    }

    public static void gatewayCalls(Supplier<Number> open) {
        Gauge.builder("slotgate.gateway.open.calls", open).register(Metrics.globalRegistry);
    }
}
