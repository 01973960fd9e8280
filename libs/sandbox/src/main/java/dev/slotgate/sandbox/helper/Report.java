package dev.slotgate.sandbox.helper;

import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.util.List;
import java.util.Map;

/** What the helper says: a start, any output and failed calls, and an end. If anything else is first, nothing ran. */
sealed interface Report {
    record About(int command, Report report) {}

    record Started(boolean countedAlone) implements Report {}

    @SuppressWarnings("ArrayRecordComponent")
    record Output(StandardStream stream, byte[] bytes) implements Report {}

    record Calls(Map<Integer, List<FailedCall>> byCommand) implements Report {}

    /** So many bytes of input have left the helper for the terminal. */
    record Typed(int count) implements Report {}

    /** The step was killed because this one of the layout's guards was broken. */
    record Breach(int guard) implements Report {}

    /** A datagram that the step sent to its resolver. */
    @SuppressWarnings("ArrayRecordComponent")
    record Lookup(byte[] peer, byte[] query) implements Report {}

    /** It comes just before the end. */
    record Used(Consumption seen) implements Report {}

    record Ended(Exit exit) implements Report {}

    /** The end of a command that had joined, where the step's own end was the cause. */
    record CutShort() implements Report {}

    /**
     * A stage that could not be carried out.
     *
     * @param path empty if the action has none
     * @param errno by name
     */
    record Failed(String stage, String action, String path, String errno, String reason) implements Report {
        Refusal refusal() {
            String cause = "cannot %s: %s (%s)".formatted(path.isEmpty() ? action : action + " " + path, errno, reason);
            if (stage.equals("egress")) {
                return Refusal.of(
                        Code.EGRESS_UNAVAILABLE,
                        "the sandbox " + cause,
                        "send the request again once egress-svc is back");
            }
            if (stage.equals("join")) {
                return errno.equals("EPIPE") || errno.equals("ECONNRESET")
                        ? Refusal.of(
                                Code.UNKNOWN_TARGET,
                                "one of the launch's processes has killed the one that starts its commands",
                                "start a new launch")
                        : Refusal.of(
                                Code.BUSY,
                                "the launch " + cause,
                                "end some of its processes, or start it with a higher limits.processes");
            }
            Refusal refusal = stage.equals("cwd")
                    ? Refusal.of(Code.CWD_UNAVAILABLE, "the account " + cause, fix())
                    : Refusal.of(Code.SANDBOX_UNAVAILABLE, "sandbox stage " + stage + " failed: " + cause, fix());
            return path.startsWith("/") ? refusal.at(path, AbsolutePath.of(path)) : refusal;
        }

        private String fix() {
            if (errno.equals("ESTALE") || errno.equals("ELOOP")) {
                return "the path was replaced after it was checked; send the request again once it has settled";
            }
            if (action.contains("overlay")) {
                return "load the overlay module, and keep the system paths on a file system that it can stack on";
            }
            return switch (stage) {
                case "cwd" -> "choose a cwd that the account can enter and that is not blocked";
                case "account" -> "run the launcher as root, with CAP_SETUID, CAP_SETGID and CAP_SETPCAP";
                case "landlock" ->
                    "use Linux 5.19 or later with landlock in the lsm= boot parameter, and allow "
                            + "the landlock system calls in any seccomp profile around the launcher";
                case "tracing" ->
                    "allow ptrace (sysctl kernel.yama.ptrace_scope below 3, and in any seccomp profile around the "
                            + "launcher), do not run the launcher under a tracer, or launch with trace: off and with no blocked or readOnly path in a grant";
                case "core dumps" ->
                    "the program in kernel.core_pattern would get a crashing step's secrets; give the launcher a hard "
                            + "limit on core files above 0 (LimitCORE= in a unit, or core in limits.conf)";
                case "cgroup" ->
                    "allow clone3 in any seccomp profile around the launcher, and leave the cgroups below its own to it";
                case "sockets" ->
                    "below Landlock ABI 9, PID 1 makes a step's connections: allow pidfd_getfd in any seccomp profile "
                            + "around the launcher, and set the sysctl kernel.yama.ptrace_scope below 3";
                case "resolver" -> "give the launcher CAP_NET_BIND_SERVICE, as slotgate-launcher.service does";
                case "seccomp" -> "use a kernel built with CONFIG_SECCOMP_FILTER";
                case "namespaces", "network", "mounts", "root" ->
                    "run the launcher on the host as root, or allow "
                            + "unprivileged user namespaces (sysctls user.max_user_namespaces, "
                            + "kernel.unprivileged_userns_clone and kernel.apparmor_restrict_unprivileged_userns)";
                default -> "use Linux 5.19 or later, and check the launcher's resource limits and seccomp profile";
            };
        }
    }
}
