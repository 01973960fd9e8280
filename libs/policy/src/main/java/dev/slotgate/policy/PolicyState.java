package dev.slotgate.policy;

import org.jspecify.annotations.Nullable;

/** The policy file as it stands. */
public sealed interface PolicyState {
    record Loaded(Policy policy) implements PolicyState {}

    /** Nothing may be approved. {@code lastGood} serves only to route refusals, and is absent if none ever loaded. */
    record Broken(String error, @Nullable Policy lastGood) implements PolicyState {}
}
