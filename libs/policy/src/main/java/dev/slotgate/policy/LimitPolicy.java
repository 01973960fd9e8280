package dev.slotgate.policy;

import dev.slotgate.events.Limits;
import dev.slotgate.policy.file.Mapping;
import dev.slotgate.policy.file.PolicyValue;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The policy's {@code limits}: what a request gets if it sets none, and the most that it may set. */
public final class LimitPolicy {
    static final LimitPolicy NONE = new LimitPolicy(new Limits(), new Limits());

    private final Limits defaults;
    private final Limits max;

    private LimitPolicy(Limits defaults, Limits max) {
        this.defaults = defaults;
        this.max = max;
    }

    static LimitPolicy read(PolicyValue section) {
        Optional<Mapping> keys = section.mapping(List.of("default", "max"));
        LimitPolicy read = new LimitPolicy(limits(keys, "default"), limits(keys, "max"));
        for (Limit limit : Limit.values()) {
            if (read.exceedsMax(limit, read.defaults)) {
                section.report("has a default for " + limit.member() + " that is above its max");
            }
        }
        return read;
    }

    private static Limits limits(Optional<Mapping> section, String key) {
        Optional<Mapping> members = section.flatMap(keys -> keys.optional(key))
                .flatMap(value -> value.mapping(
                        Arrays.stream(Limit.values()).map(Limit::member).toList()));
        Limits limits = new Limits();
        for (Limit limit : Limit.values()) {
            members.flatMap(keys -> keys.optional(limit.member()))
                    .flatMap(value -> value.decimal(limit::allows, limit.range()))
                    .ifPresent(value -> limit.set(limits, value));
        }
        return limits;
    }

    public Optional<Double> max(Limit limit) {
        return limit.in(max);
    }

    /** The limits that a host must be able to enforce, whatever a request sets. */
    public Limits forEveryLaunch() {
        Limits limits = new Limits();
        for (Limit limit : Limit.values()) {
            // Leaving a limit out must not be a way around its max.
            limit.in(defaults)
                    .or(() -> max(limit).filter(most -> most < limit.usual().orElse(Double.POSITIVE_INFINITY)))
                    .ifPresent(value -> limit.set(limits, value));
        }
        return limits;
    }

    /** What the policy adds to a request's limits, or null if nothing. */
    @Nullable
    Limits complete(@Nullable Limits asked) throws RefusedException {
        Limits added = forEveryLaunch();
        for (Limit limit : Limit.values()) {
            if (exceedsMax(limit, asked)) {
                String most = Limit.spell(max(limit).orElseThrow());
                throw Refusal.of(
                                Code.LIMIT_NOT_ALLOWED,
                                "%s is %s, and the policy allows at most %s"
                                        .formatted(
                                                limit,
                                                Limit.spell(limit.in(asked).orElseThrow()),
                                                most),
                                "set %s to %s or less, or raise limits.max.%s in the policy"
                                        .formatted(limit, most, limit.member()))
                        .exception();
            }
            limit.in(asked).ifPresent(unused -> added.put(limit.member(), null));
        }
        return added.equals(new Limits()) ? null : added;
    }

    private boolean exceedsMax(Limit limit, @Nullable Limits limits) {
        return limit.in(limits).orElse(0.0) > max(limit).orElse(Double.POSITIVE_INFINITY);
    }

    /** Empty if it sets nothing. */
    String meaning() {
        String ceiling = Limit.spell(max);
        return Limit.spell(defaults) + (ceiling.isEmpty() ? "" : "/" + ceiling);
    }
}
