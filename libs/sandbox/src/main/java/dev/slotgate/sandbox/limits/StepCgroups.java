package dev.slotgate.sandbox.limits;

import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.LimitSupport;
import dev.slotgate.events.Limits;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cgroups of one launcher's steps, or the reason why it has none.
 *
 * <pre>
 * the delegated cgroup
 *   slotgate-services      the launcher, its helper and each step's PID 1
 *   slotgate-steps-PID     held to the {@link MemoryPool}
 *     STEP                 one with a cap on memory
 *     uncapped/STEP        one without
 * </pre>
 */
public final class StepCgroups {
    private static final Logger LOG = LoggerFactory.getLogger(StepCgroups.class);
    private static final Pattern STEPS = Pattern.compile("slotgate-steps-([0-9]{1,9})");
    private static final String UNCAPPED = "uncapped";
    private static final String MEMORY = "memory";
    private static final String CPU = "cpu";
    private static final String PIDS = "pids";

    /** For steps that are known to need none. */
    public static final StepCgroups NONE = without("no cgroup was asked for", "set a limit that needs one");

    private final @Nullable Cgroup steps;
    private final @Nullable MemoryPool pool;
    private final List<String> controllers;
    private final LimitSupport support;

    private StepCgroups(
            @Nullable Cgroup steps, @Nullable MemoryPool pool, List<String> controllers, LimitSupport support) {
        this.steps = steps;
        this.pool = pool;
        this.controllers = controllers;
        this.support = support;
    }

    /**
     * At most once in a process, which may move to another cgroup. The sandbox's helper removes what this makes.
     *
     * @param forServices the memory to keep from steps; empty for a share that suits the host
     */
    public static StepCgroups claim(OptionalLong forServices) {
        try {
            return in(Delegation.claim(), forServices);
        } catch (NoCgroupException e) {
            return without(String.valueOf(e.getMessage()), e.fix());
        } catch (IOException e) {
            return without(
                    "the launcher's cgroup cannot be set up: " + e.getMessage(),
                    "run Slotgate in a cgroup of its own that is delegated to it, as slotgate-launcher.service does");
        }
    }

    private static StepCgroups without(String obstacle, String fix) {
        return new StepCgroups(null, null, List.of(), new LimitSupport(null, false, obstacle, fix));
    }

    private static StepCgroups in(Cgroup delegated, OptionalLong forServices) throws IOException {
        removeLeftovers(delegated);
        List<String> controllers = delegated.words("cgroup.controllers").stream()
                .filter(Set.of(MEMORY, CPU, PIDS)::contains)
                .toList();
        long size = MemoryPool.sizeIn(delegated, forServices);
        delegated.enable(controllers);
        Cgroup steps = delegated
                .child("slotgate-steps-" + ProcessHandle.current().pid())
                .create();
        steps.enable(controllers);
        Cgroup uncapped = steps.child(UNCAPPED).create();
        uncapped.enable(controllers);

        long tasks = delegated.tightest("pids.max");
        if (controllers.contains(PIDS) && tasks < Long.MAX_VALUE) {
            // The launcher must still be able to start a thread when steps have all theirs.
            steps.write("pids.max", tasks - tasks / 8);
        }
        LimitSupport.Builder support = LimitSupport.newBuilder().setCpus(controllers.contains(CPU));
        MemoryPool pool = null;
        if (controllers.contains(MEMORY)) {
            steps.write("memory.max", size + MemoryPool.SPARE);
            steps.forbidSwap();
            pool = new MemoryPool(steps, uncapped, size);
            support.setMemoryBytes(size);
        }
        List<String> lacking = Stream.of(MEMORY, CPU)
                .filter(each -> !controllers.contains(each))
                .toList();
        if (!lacking.isEmpty()) {
            support.setObstacle(delegated.folder() + " has no " + String.join(" or ", lacking) + " controller");
            support.setFix("delegate it, for a user with Delegate=cpu memory pids in user@.service, and check that the"
                    + " kernel was not booted with cgroup_disable");
        }
        return new StepCgroups(steps, pool, controllers, support.build());
    }

    /** Those of launchers that were killed together with their helpers. */
    private static void removeLeftovers(Cgroup delegated) throws IOException {
        for (Cgroup child : delegated.children()) {
            Matcher name = STEPS.matcher(child.name());
            if (name.matches()
                    && ProcessHandle.of(Long.parseLong(name.group(1)))
                            .filter(holder -> !holder.equals(ProcessHandle.current()))
                            .isEmpty()) {
                try {
                    child.remove();
                } catch (IOException e) {
                    LOG.debug("A former launcher's cgroup stays for now cause={}", e.toString());
                }
            }
        }
    }

    /** For a process that ends without having started the helper. */
    public void removeUnused() {
        try {
            if (steps != null) {
                steps.remove();
            }
        } catch (IOException e) {
            LOG.debug("The steps' cgroup is left to the next launcher cause={}", e.toString());
        }
    }

    public LimitSupport support() {
        return support;
    }

    public Optional<MemoryPool> pool() {
        return Optional.ofNullable(pool);
    }

    public Optional<Path> folder() {
        return Optional.ofNullable(steps).map(Cgroup::folder);
    }

    /** Whether a step's processes are counted here, so that they need no resource limit. */
    public boolean countsProcesses() {
        return controllers.contains(PIDS);
    }

    /** Refuses limits that this host would not enforce on a step of that uid. */
    public void requireEnforceable(Limits limits, long uid) throws RefusedException {
        Long memory = limits.getMemoryBytes();
        if (memory != null && pool != null && memory > pool.size()) {
            throw Refusal.of(
                            Code.LIMIT_UNENFORCEABLE,
                            "%s is %d, and this host has only %d bytes (%s) for all its steps"
                                    .formatted(Limit.MEMORY_BYTES, memory, pool.size(), Text.size(pool.size())),
                            "set %s to %d or less, or use a larger host".formatted(Limit.MEMORY_BYTES, pool.size()))
                    .exception();
        }
        require(Limit.MEMORY_BYTES, memory == null || pool != null);
        require(Limit.CPUS, limits.getCpus() == null || support.getCpus());
        // The kernel exempts uid 0 from the resource limit.
        require(Limit.PROCESSES, limits.getProcesses() == null || uid != 0 || countsProcesses());
    }

    private void require(Limit limit, boolean enforced) throws RefusedException {
        if (!enforced) {
            throw Refusal.of(
                            Code.LIMIT_UNENFORCEABLE,
                            "this host cannot enforce " + limit + (limit == Limit.PROCESSES ? " on uid 0: " : ": ")
                                    + requireNonNullElse(support.getObstacle(), "its cgroup has no pids controller"),
                            requireNonNullElse(support.getFix(), "delegate that controller") + "; or set no " + limit
                                    + " in the request or the policy")
                    .exception();
        }
    }

    /** Empty on a host without cgroups. A cap that cannot be set is an error, never left out. */
    public Optional<StepCgroup> create(StepLimits limits) throws IOException {
        boolean capped = limits.memoryBytes() > 0;
        if (steps == null) {
            if (capped || limits.cpus() > 0) {
                throw new IOException(support.getObstacle());
            }
            return Optional.empty();
        }
        if (capped && pool != null) {
            pool.holdUncappedToTheRest();
        }
        Cgroup own =
                (capped ? steps : steps.child(UNCAPPED)).child(UUID.randomUUID().toString());
        return Optional.of(StepCgroup.create(own, limits, pool != null, countsProcesses()));
    }
}
