package dev.slotgate.sandbox.step;

import dev.slotgate.events.Limits;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.schemas.Limit;
import java.util.function.ToDoubleFunction;

/**
 * What a step may use up. 0 is no limit.
 *
 * @param processes the step's processes and threads; see {@link RunningStep#isCountedAlone}
 * @param fileBytes the size of any one file
 * @param cpuSeconds the processor time of any one process
 * @param tmpBytes the size of each of /tmp, /dev/shm and the private home
 * @param memoryBytes of all its processes and those folders together
 * @param cpus the processor time of all its processes together, in cores
 */
public record StepLimits(
        long processes, long fileBytes, long cpuSeconds, long tmpBytes, long memoryBytes, double cpus) {
    public static final StepLimits USUAL = of(new Limits());
    public static final StepLimits NONE = new StepLimits(0, 0, 0, 0, 0, 0);

    public static StepLimits of(Limits set) {
        ToDoubleFunction<Limit> value = limit -> limit.in(set).or(limit::usual).orElse(0.0);
        return new StepLimits(
                (long) value.applyAsDouble(Limit.PROCESSES),
                (long) value.applyAsDouble(Limit.FILE_BYTES),
                (long) value.applyAsDouble(Limit.CPU_SECONDS),
                (long) value.applyAsDouble(Limit.TMP_BYTES),
                (long) value.applyAsDouble(Limit.MEMORY_BYTES),
                value.applyAsDouble(Limit.CPUS));
    }
}
