package dev.slotgate.sandbox.step;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.TraceMode;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A command and all that confines it.
 *
 * @param env the complete environment, whose PATH finds the command
 * @param home the account's folder in /etc/passwd, and the default working folder. Unless it is {@link #PRIVATE_HOME},
 *     only the view makes it accessible.
 * @param gitSettings what {@link #GIT_CONFIG} ends with
 * @param links the host's, to be present although their folders are not
 * @param serviceUid for a slot: the owner of the folders that are prepared for it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Step(
        UnixAccount account,
        List<String> command,
        Map<String, String> env,
        AbsolutePath home,
        byte[] stdin,
        boolean hostNetwork,
        StepLimits limits,
        View view,
        TraceMode trace,
        String gitSettings,
        EgressSetup egress,
        List<Links.Link> links,
        OptionalLong serviceUid) {

    /** A home that starts empty, is writable, and ends with the step. */
    public static final AbsolutePath PRIVATE_HOME = AbsolutePath.of("/slotgate/home");

    /** The host's git configuration, and then trust in every repository, whoever owns it. */
    public static final AbsolutePath GIT_CONFIG = AbsolutePath.of("/slotgate/gitconfig");

    public Step(
            UnixAccount account,
            List<String> command,
            Map<String, String> env,
            AbsolutePath home,
            byte[] stdin,
            boolean hostNetwork,
            StepLimits limits,
            View view,
            TraceMode trace) {
        this(
                account,
                command,
                env,
                home,
                stdin,
                hostNetwork,
                limits,
                view,
                trace,
                "",
                EgressSetup.NONE,
                List.of(),
                OptionalLong.empty());
    }

    public Step {
        command = List.copyOf(command);
        env = Map.copyOf(env);
    }

    /** Leaves out the environment, which holds secrets. */
    @Override
    public String toString() {
        return "Step[account=" + account.name() + ", command=" + command + "]";
    }

    /** Where it starts. */
    public AbsolutePath cwd() {
        CheckedPath cwd = view.cwd();
        return cwd == null ? home : cwd.path();
    }

    /** Takes the working folder by the name that the sandbox has it under. */
    public Invocation invocation(@Nullable CheckedPath mountedCwd) {
        return new Invocation(command, env, mountedCwd == null ? home : mountedCwd.path(), true, stdin);
    }
}
