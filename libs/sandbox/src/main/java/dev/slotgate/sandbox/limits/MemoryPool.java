package dev.slotgate.sandbox.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The memory that steps share. A step's cap is set aside for it while it runs, and the steps without a cap are held to the
 * rest. So a capped step is never killed for another's greed, and the host's services never for any step's.
 */
public final class MemoryPool {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryPool.class);
    private static final long GIB = 1L << 30;

    /** What steps without a cap must have room to grow by. */
    private static final long HEADROOM = GIB / 4;

    private final Cgroup uncapped;
    private final long size;
    private volatile long setAside;
    private int uncappedSteps;

    MemoryPool(Cgroup uncapped, long size) {
        this.uncapped = uncapped;
        this.size = size;
    }

    /** What is left of the memory at hand when the services have theirs. */
    static long sizeIn(Cgroup delegated, OptionalLong forServices) throws IOException {
        long total = Files.readAllLines(Path.of("/proc/meminfo")).stream()
                .filter(line -> line.startsWith("MemTotal:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
        for (Optional<Cgroup> each = Optional.of(delegated);
                each.isPresent();
                each = each.get().parent()) {
            total = Math.min(total, each.get().has("memory.max") ? each.get().number("memory.max") : total);
        }
        long kept = forServices.orElse(Math.min(total / 2, GIB + total / 16));
        if (kept >= total) {
            throw new IllegalArgumentException(
                    "slotgate.launcher.reserved-memory-bytes is %d, which leaves steps nothing of %d"
                            .formatted(kept, total));
        }
        return total - kept;
    }

    public long size() {
        return size;
    }

    /** The sum of the running steps' caps. */
    public long setAside() {
        return setAside;
    }

    /** False if a step with this cap, or 0 for none, must wait. One that can never fit need not: its start is refused. */
    public synchronized boolean tryTake(long cap) {
        if (cap > size) {
            return true;
        }
        long needed = cap == 0 ? Math.min(HEADROOM, size) : cap + heldByUncapped();
        if (needed > size - setAside) {
            return false;
        }
        setAside += cap;
        uncappedSteps += cap == 0 ? 1 : 0;
        return true;
    }

    public void giveBack(long cap) {
        synchronized (this) {
            setAside -= cap > size ? 0 : cap;
            uncappedSteps -= cap == 0 ? 1 : 0;
        }
        try {
            if (cap > 0) {
                holdUncappedToTheRest();
            }
        } catch (IOException e) {
            LOG.warn("Steps without a cap did not get memory back cause={}", e.getMessage());
        }
    }

    /** Waits while the kernel drops their cached files. */
    void holdUncappedToTheRest() throws IOException {
        synchronized (uncapped) {
            uncapped.write("memory.max", size - setAside);
        }
    }

    /** Without what the kernel can drop. */
    private long heldByUncapped() {
        if (uncappedSteps == 0) {
            return 0;
        }
        try {
            Map<String, Long> stat = uncapped.counters("memory.stat");
            long droppable = Stream.of("active_file", "inactive_file", "slab_reclaimable")
                    .mapToLong(name -> stat.getOrDefault(name, 0L))
                    .sum();
            return Math.max(0, uncapped.number("memory.current") - droppable) + HEADROOM;
        } catch (IOException e) {
            LOG.warn("The memory of steps without a cap is unknown, so capped ones wait cause={}", e.toString());
            return size;
        }
    }
}
