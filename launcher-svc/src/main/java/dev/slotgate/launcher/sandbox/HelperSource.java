package dev.slotgate.launcher.sandbox;

import java.io.IOException;

/** Where helpers come from. Each serves one step. */
interface HelperSource extends AutoCloseable {
    /** A helper that has had the opening and then the plan. */
    HelperProcess start(Opening opening, byte[] plan) throws IOException;

    /** Called once a helper has set its step up, so that work for the next does not compete with that. */
    default void prepareNext() {}

    /** Steps that are running go on. */
    @Override
    default void close() {}
}
