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
 * @param command for a shell on the host, if one would end the refusal
 * @param other the second path of a request that has two
 */
public record Refusal(
        Code code,
        String message,
        String fix,
        @Nullable String path,
        @Nullable String resolvedPath,
        @Nullable BlockedAt blockedAt,
        @Nullable OtherPath other,
        @Nullable String destination,
        @Nullable String command) {

    public record OtherPath(String written, AbsolutePath resolved) {}

    public static Refusal of(Code code, String message, String fix) {
        return new Refusal(code, message, fix, null, null, null, null, null, null);
    }

    public Refusal at(String written, AbsolutePath resolved) {
        return new Refusal(code, message, fix, written, resolved.toString(), blockedAt, other, destination, command);
    }

    public Refusal blockedAt(BlockedAt obstacle) {
        return new Refusal(code, message, fix, path, resolvedPath, obstacle, other, destination, command);
    }

    public Refusal withOther(String written, AbsolutePath resolved) {
        return new Refusal(
                code,
                message,
                fix,
                path,
                resolvedPath,
                blockedAt,
                new OtherPath(written, resolved),
                destination,
                command);
    }

    public Refusal towards(String hostAndPort) {
        return new Refusal(code, message, fix, path, resolvedPath, blockedAt, other, hostAndPort, command);
    }

    public Refusal curedBy(String shellCommand) {
        return new Refusal(code, message, fix, path, resolvedPath, blockedAt, other, destination, shellCommand);
    }

    public Refusal withMessage(String text) {
        return new Refusal(code, text, fix, path, resolvedPath, blockedAt, other, destination, command);
    }

    public RefusedException exception() {
        return new RefusedException(this);
    }
}
