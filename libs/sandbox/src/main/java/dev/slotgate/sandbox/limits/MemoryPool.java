package dev.slotgate.sandbox.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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

    /** Beyond the pool, so that the launcher's own trial steps run when caps have booked all of it. */
    static final long SPARE = GIB / 16;

    private final Cgroup steps;
    private final Cgroup uncapped;
    private final long size;
    private volatile long setAside;
    private int uncappedSteps;

    MemoryPool(Cgroup steps, Cgroup uncapped, long size) {
        this.steps = steps;
        this.uncapped = uncapped;
        this.size = size;
    }

    /** What is left of the memory at hand when the services have theirs. */
    static long sizeIn(Cgroup delegated, OptionalLong forServices) throws IOException {
        long total = Files.readAllLines(Path.of("/proc/meminfo")).stream()
                .filter(line -> line.startsWith("MemTotal:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
        total = Math.min(total, delegated.tightest("memory.max"));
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
        if (!fitsWithout(cap, List.of())) {
            return false;
        }
        setAside += cap;
        uncappedSteps += cap == 0 ? 1 : 0;
        return true;
    }

    /** Whether a step with this cap could start if running steps with those caps had ended. */
    public synchronized boolean fitsWithout(long cap, List<Long> ended) {
        long freed = ended.stream()
                .filter(each -> each <= size)
                .mapToLong(Long::longValue)
                .sum();
        boolean besideUncapped = uncappedSteps > Collections.frequency(ended, 0L);
        long needed = cap == 0 ? Math.min(HEADROOM, size) : cap + heldByOthers(besideUncapped);
        return needed <= size - setAside + freed;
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
            // Their own files on tmpfs count within their limit. With no cap to protect, the pool's limit is enough.
            long leftByCapped = setAside == 0 ? 0 : Math.max(0, leftOnTmpfs() - tmpfsOf(uncapped));
            uncapped.write("memory.max", Math.max(SPARE, size - setAside - leftByCapped));
        }
    }

    private long heldByOthers(boolean besideUncapped) {
        try {
            return (besideUncapped ? heldByUncapped() : 0) + leftOnTmpfs();
        } catch (IOException e) {
            LOG.warn("The memory of other steps is unknown, so capped ones wait cause={}", e.toString());
            return size;
        }
    }

    /** Without what the kernel can drop, and without files on tmpfs. */
    private long heldByUncapped() throws IOException {
        Map<String, Long> stat = uncapped.counters("memory.stat");
        long other = Stream.of("active_file", "inactive_file", "slab_reclaimable", "shmem")
                .mapToLong(name -> stat.getOrDefault(name, 0L))
                .sum();
        return Math.max(0, uncapped.number("memory.current") - other) + HEADROOM;
    }

    /** Files that a step wrote to a grant on tmpfs stay the pool's after it has ended. A running step's are within its cap. */
    private long leftOnTmpfs() throws IOException {
        long left = tmpfsOf(steps);
        for (Cgroup step : left > SPARE ? steps.children() : List.<Cgroup>of()) {
            try {
                left -= step.equals(uncapped) ? 0 : tmpfsOf(step);
            } catch (IOException e) {
                LOG.debug("A step has just ended cause={}", e.toString());
            }
        }
        return left > SPARE ? left : 0;
    }

    private static long tmpfsOf(Cgroup cgroup) throws IOException {
        return cgroup.counters("memory.stat").getOrDefault("shmem", 0L);
    }
}
