package dev.slotgate.sandbox.step;

import dev.slotgate.sandbox.helper.RunningStep;

/**
 * What a step may use up. 0 is no limit.
 *
 * @param processes the step's processes and threads; see {@link RunningStep#isCountedAlone}
 * @param fileBytes the size of any one file
 * @param cpuSeconds the processor time of any one process
 * @param tmpBytes the size of each of /tmp, /dev/shm and the private home
 */
public record StepLimits(long processes, long fileBytes, long cpuSeconds, long tmpBytes) {
    public static final StepLimits USUAL = new StepLimits(2048, 0, 0, 1L << 30);
    public static final StepLimits NONE = new StepLimits(0, 0, 0, 0);

    public StepLimits {
        if (processes < 0 || fileBytes < 0 || cpuSeconds < 0 || tmpBytes < 0) {
            throw new IllegalArgumentException("a limit cannot be negative");
        }
    }
}
