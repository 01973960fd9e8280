package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Names the kernel settings, below {@code root}, that explain a failure. It only reads them. */
record Sysctls(Path root) {
    static final String USER_NAMESPACES = "user-namespaces";

    private record Switch(String name, String closed, String open, boolean bindsRoot) {
        Finding fault() {
            return Finding.fault(
                    USER_NAMESPACES,
                    "user namespaces are restricted: " + name + " is " + closed,
                    "sudo sysctl -w %s=%s, and keep that in /etc/sysctl.d%s"
                            .formatted(name, open, bindsRoot ? "" : "; or run Slotgate as root"));
        }
    }

    private static final List<Switch> SWITCHES = List.of(
            new Switch("user.max_user_namespaces", "0", "16384", true),
            new Switch("kernel.unprivileged_userns_clone", "0", "1", false),
            new Switch("kernel.apparmor_restrict_unprivileged_userns", "1", "0", false));

    List<Finding> againstUserNamespaces(boolean asRoot) {
        return SWITCHES.stream()
                .filter(setting ->
                        (setting.bindsRoot || !asRoot) && value(setting.name).equals(setting.closed))
                .map(Switch::fault)
                .toList();
    }

    /** What to do where ptrace has failed. */
    String ptraceFix(boolean asRoot) {
        String scope = value("kernel.yama.ptrace_scope");
        if (scope.equals("3")) {
            return "set kernel.yama.ptrace_scope=1 in /etc/sysctl.d and reboot, since 3 cannot be lowered";
        }
        return scope.equals("2") && !asRoot
                ? "sudo sysctl -w kernel.yama.ptrace_scope=1"
                : "allow ptrace and CAP_SYS_PTRACE in the container, unit or security profile around the launcher, and do not run it under a tracer";
    }

    private String value(String name) {
        try {
            return String.join("", Files.readAllLines(root.resolve(name.replace('.', '/'))))
                    .strip();
        } catch (IOException notInThisKernel) {
            return "";
        }
    }
}
