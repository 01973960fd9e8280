package dev.slotgate.schemas;

import dev.slotgate.events.Limits;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The members of {@link Limits}, with the values that each may take. Zero is never one: to tmpfs it is "no limit". */
public enum Limit {
    /** Up to the kernel's PID_MAX_LIMIT. */
    PROCESSES("processes", 1, 1L << 22, 2048L),
    FILE_BYTES("fileBytes", 1, 1L << 50, null),
    CPU_SECONDS("cpuSeconds", 1, Integer.MAX_VALUE, null),
    TMP_BYTES("tmpBytes", 1, 1L << 50, 1L << 30),
    /** With less, the command could not even be started. */
    MEMORY_BYTES("memoryBytes", 1L << 20, 1L << 50, null),
    /** The kernel's smallest quota is a hundredth of its period. */
    CPUS("cpus", 0.01, 8192, null);

    private final String member;
    private final double least;
    private final double most;
    private final @Nullable Long usual;

    Limit(String member, double least, double most, @Nullable Long usual) {
        this.member = member;
        this.least = least;
        this.most = most;
        this.usual = usual;
    }

    /** Each member from the first of the two that sets it. */
    public static Limits merge(@Nullable Limits first, @Nullable Limits second) {
        Limits merged = new Limits();
        for (Limit limit : values()) {
            limit.in(first).or(() -> limit.in(second)).ifPresent(value -> limit.set(merged, value));
        }
        return merged;
    }

    /** As a request would write them, such as {@code memoryBytes=1048576 cpus=1.5}. */
    public static String spell(@Nullable Limits limits) {
        return Arrays.stream(values())
                .flatMap(limit -> limit.in(limits).map(value -> limit.member + "=" + spell(value)).stream())
                .collect(Collectors.joining(" "));
    }

    public static String spell(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : "" + value;
    }

    public String member() {
        return member;
    }

    /** What a step gets if neither its request nor the policy says. */
    public Optional<Double> usual() {
        return Optional.ofNullable(usual).map(Long::doubleValue);
    }

    /** A double holds every value that is allowed exactly. */
    public Optional<Double> in(@Nullable Limits limits) {
        return limits != null && limits.get(member) instanceof Number value
                ? Optional.of(value.doubleValue())
                : Optional.empty();
    }

    public void set(Limits limits, double value) {
        limits.put(member, this == CPUS ? (Object) value : (Object) (long) value);
    }

    public boolean allows(double value) {
        return value >= least && value <= most && (this == CPUS || value == Math.rint(value));
    }

    /** Completes "use ...". */
    public String range() {
        return (this == CPUS ? "a number" : "a whole number") + " from " + spell(least) + " to " + spell(most);
    }

    @Override
    public String toString() {
        return "limits." + member;
    }
}
