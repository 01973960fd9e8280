package dev.slotgate.sandbox.step;

import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import java.util.Map;

/**
 * One command for a sandbox.
 *
 * @param env the complete environment, whose PATH finds the command
 * @param needsCwd if not, a command that cannot enter {@code cwd} stays where the step began
 */
@SuppressWarnings("ArrayRecordComponent")
public record Invocation(
        List<String> command, Map<String, String> env, AbsolutePath cwd, boolean needsCwd, byte[] stdin) {
    /** Leaves out the environment, which holds secrets. */
    @Override
    public String toString() {
        return "Invocation" + command;
    }
}
