package dev.slotgate.sandbox.limits;

import dev.slotgate.events.Usage;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.Limit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cgroup of one step. Its PID 1 is not in it. */
public final class StepCgroup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StepCgroup.class);
    private static final long MOST_PIDS = 4 << 20;
    private static final long PERIOD_MICROS = 100_000;
    private static final Duration DYING = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(5);

    private final Cgroup cgroup;
    private final boolean hasMemory;
    private final boolean hasPids;

    private StepCgroup(Cgroup cgroup, boolean hasMemory, boolean hasPids) {
        this.cgroup = cgroup;
        this.hasMemory = hasMemory;
        this.hasPids = hasPids;
    }

    static StepCgroup create(Cgroup cgroup, StepLimits limits, boolean hasMemory, boolean hasPids) throws IOException {
        StepCgroup made = new StepCgroup(cgroup.create(), hasMemory, hasPids);
        try {
            made.apply(limits);
            return made;
        } catch (IOException e) {
            made.close();
            throw e;
        }
    }

    private void apply(StepLimits limits) throws IOException {
        if (hasMemory) {
            // With one process killed and the rest running on, the step might report success for half its work.
            cgroup.write("memory.oom.group", 1);
        }
        if (limits.memoryBytes() > 0) {
            cgroup.write("memory.max", limits.memoryBytes());
        }
        if (limits.cpus() > 0) {
            cgroup.write("cpu.max", Math.round(limits.cpus() * PERIOD_MICROS) + " " + PERIOD_MICROS);
        }
        if (hasPids && limits.processes() > 0) {
            // One is the helper's spawner.
            cgroup.write("pids.max", Math.min(limits.processes() + 1, MOST_PIDS));
        }
    }

    public Path folder() {
        return cgroup.folder();
    }

    public boolean countsProcesses() {
        return hasPids;
    }

    /** Replaces what PID 1 could only estimate with what the kernel has counted. */
    public Consumption correct(Consumption seen) throws IOException {
        Map<String, Long> events = hasMemory ? cgroup.counters("memory.events") : Map.of();
        Optional<Consumption.MemoryKill> kill = Optional.of(
                        events.getOrDefault("oom", 0L) > 0
                                ? Consumption.MemoryKill.AT_ITS_CAP
                                : Consumption.MemoryKill.FOR_THE_HOST)
                .filter(unused -> events.getOrDefault("oom_kill", 0L) > 0);
        Usage usage = new Usage(
                seen.usage().getWallMillis(),
                cgroup.counters("cpu.stat").getOrDefault("usage_usec", 0L) / 1000,
                hasMemory ? cgroup.number("memory.peak") : seen.usage().getPeakMemoryBytes());
        Set<Limit> reached = new HashSet<>(seen.reached());
        if (hasPids) {
            // The tracer cannot tell this limit from the one on all steps together.
            reached.remove(Limit.PROCESSES);
            if (cgroup.counters("pids.events").getOrDefault("max", 0L) > 0) {
                reached.add(Limit.PROCESSES);
            }
        }
        return new Consumption(usage, kill, reached, seen.filledFolder());
    }

    /** For a command that had joined the step: if the kernel has killed all for lack of memory, the peak is the step's too. */
    public Consumption withMemoryKill(Consumption seen) throws IOException {
        Consumption whole = correct(seen);
        Usage usage = Usage.newBuilder(seen.usage())
                .setPeakMemoryBytes(whole.usage().getPeakMemoryBytes())
                .build();
        return whole.memoryKill().isEmpty()
                ? seen
                : new Consumption(usage, whole.memoryKill(), Set.of(), seen.filledFolder());
    }

    /** A step whose PID 1 was killed may still be dying. */
    @Override
    public void close() {
        try {
            for (long began = System.nanoTime();
                    cgroup.counters("cgroup.events").getOrDefault("populated", 0L) > 0
                            && System.nanoTime() - began < DYING.toNanos(); ) {
                LockSupport.parkNanos(POLL.toNanos());
            }
            Files.delete(cgroup.folder());
        } catch (IOException e) {
            LOG.warn("A step's cgroup stays until the launcher stops cause={}", e.toString());
        }
    }
}
