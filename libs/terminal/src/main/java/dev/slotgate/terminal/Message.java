package dev.slotgate.terminal;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is said on the socket. A connection carries one request, which is a {@link ListLaunches}, {@link Keys},
 * {@link Capture}, {@link Attach} or {@link Pipe}. The launcher may answer any of them with {@link Failure}.
 */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Message {

    /** Answered by a {@link Running} for each launch, oldest first, and {@link Done}. */
    record ListLaunches() implements Message {}

    /** Types the bytes, and then presses each {@link NamedKey}. Answered by {@link Done}. */
    record Keys(String id, byte[] bytes, List<String> keys) implements Message {
        public Keys(String id, byte[] bytes) {
            this(id, bytes, List.of());
        }
    }

    /** Answered by {@link Captured}. */
    record Capture(String id, boolean scrollback) implements Message {}

    /**
     * Answered by {@link Done}, and by {@link Attached} once the terminal exists. From then on the client sends {@link
     * Input} and {@link Resize}, and the launcher {@link Output}, {@link Notice} and at last {@link Ended}. A client
     * that shuts its side down still gets what was on its way.
     *
     * @param host the host that the client takes this one for, if it cares
     * @param upcoming whether to wait for a launch that has not started, and see it from its first byte
     */
    record Attach(
            String id, @Nullable String host, @Nullable WindowSize size, boolean upcoming) implements Message {}

    /**
     * Asks for the standard streams of a launch without a terminal that is yet to be sent. Answered by {@link Done}. From then on the
     * client sends {@link Input} and {@link EndInput}, and the launcher {@link Printed} until the launch has ended. A client that shuts
     * its side down cancels it.
     */
    record Pipe(String id) implements Message {}

    record Input(byte[] bytes) implements Message {}

    record EndInput() implements Message {}

    record Printed(boolean onStderr, byte[] bytes) implements Message {}

    record Resize(WindowSize size) implements Message {}

    record Done() implements Message {}

    record Failure(String reason) implements Message {}

    record Running(
            String id,
            @Nullable String user,
            String account,
            List<String> command,
            Instant started,
            boolean terminal,
            String host,
            @Nullable String cwd,
            @Nullable String within,
            Map<String, String> labels)
            implements Message {}

    record Captured(String text) implements Message {}

    record Attached() implements Message {}

    /** Whole characters and sequences, after which the alternate screen is in use or not. */
    record Output(String text, boolean alternate) implements Message {}

    /** Something was dropped. */
    record Notice(String text) implements Message {}

    /** The result's status, exit code (0 if it has none) and message. */
    record Ended(String status, int exitCode, @Nullable String message) implements Message {}
}
