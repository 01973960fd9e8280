package dev.slotgate.schemas;

import dev.slotgate.events.BlockedAt;
import org.jspecify.annotations.Nullable;

/**
 * Why something will not be done, as the code that found the fault knows it. {@link Subject} adds whose request it
 * was.
 *
 * @param message what is wrong and where
 * @param fix what to do next
 * @param path the offending path as it was written
 */
public record Refusal(
        Code code,
        String message,
        String fix,
        @Nullable String path,
        @Nullable String resolvedPath,
        @Nullable BlockedAt blockedAt) {

    public static Refusal of(Code code, String message, String fix) {
        return new Refusal(code, message, fix, null, null, null);
    }

    public Refusal at(String written, AbsolutePath resolved) {
        return new Refusal(code, message, fix, written, resolved.toString(), blockedAt);
    }

    public Refusal blockedAt(BlockedAt obstacle) {
        return new Refusal(code, message, fix, path, resolvedPath, obstacle);
    }

    public RefusedException exception() {
        return new RefusedException(this);
    }
}
