package dev.slotgate.launcher.sandbox;

import java.io.IOException;
import java.util.Optional;

/** Where helpers come from. Each serves one step. */
interface HelperSource extends AutoCloseable {
    /** A new one, which has had the opening. */
    HelperProcess start(Opening opening) throws IOException;

    /** One started ahead, which has had the plan too. It may have given up since, as when the host's mounts change. */
    default Optional<HelperProcess> spare(Blueprint blueprint) {
        return Optional.empty();
    }

    /** Says that a step has started with this blueprint, so that one like it may follow. */
    default void expect(Blueprint blueprint) {}

    /** Says that now is a good moment to prepare for what is expected. Returns at once. */
    default void workAhead() {}

    /** Steps that are running go on. */
    @Override
    default void close() {}
}
