package dev.slotgate.launcher;

import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.helper.SelfTest;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this host can confine a step, by the last run of the real helper. Probes are at least a second apart. */
public final class SandboxHealth {
    private static final Logger LOG = LoggerFactory.getLogger(SandboxHealth.class);
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Sandbox sandbox;
    private volatile @Nullable Refusal fault;
    private long probedAt;

    public SandboxHealth(Sandbox sandbox) {
        this.sandbox = sandbox;
        probe();
    }

    public Optional<Refusal> fault() {
        return fault(FRESH);
    }

    /** By a probe that is no older than {@code age}. */
    public synchronized Optional<Refusal> fault(Duration age) {
        if (System.nanoTime() - probedAt > age.toNanos()) {
            probe();
        }
        return Optional.ofNullable(fault);
    }

    /** Refuses a launch that is known to be hopeless before any folder is prepared for it. Free on a healthy host. */
    void require() throws RefusedException {
        Optional<Refusal> known = fault == null ? Optional.empty() : fault();
        if (known.isPresent()) {
            throw known.get().exception();
        }
    }

    private void probe() {
        Refusal found = new SelfTest(sandbox).fault().orElse(null);
        if (found != null && !found.equals(fault)) {
            LOG.error("Sandbox is unavailable, so launches are refused cause={} fix={}", found.message(), found.fix());
        }
        fault = found;
        probedAt = System.nanoTime();
    }
}
