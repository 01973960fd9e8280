package dev.slotgate.launcher.sandbox;

import java.io.IOException;
import java.util.Optional;

/** Where helpers come from. Each serves one step, and is handed over having had its opening. */
interface HelperSource extends AutoCloseable {
    HelperProcess start(Opening opening) throws IOException;

    /** One that was started ahead. It may have given up since, as it does when the host's mounts change. */
    default Optional<HelperProcess> spare(Opening opening) {
        return Optional.empty();
    }

    /** Says that the next step is likely to have this opening. */
    default void expect(Opening opening) {}

    /** Says that now is a good moment to prepare for what is expected. Returns at once. */
    default void workAhead() {}

    /** Steps that are running go on. */
    @Override
    default void close() {}
}
