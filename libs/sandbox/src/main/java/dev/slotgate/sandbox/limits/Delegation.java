package dev.slotgate.sandbox.limits;

import dev.slotgate.hostfs.HostFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Finds the cgroup below which this process may make its own. Under systemd that must have been delegated, since systemd
 * would undo the work elsewhere. On any other host it is the one that the process is in.
 */
final class Delegation {
    /** A cgroup with controllers for its children may hold no process itself, so those that were there move to this child. */
    private static final String SERVICES = "slotgate-services";

    private static final int MOVING_ROUNDS = 10;

    private Delegation() {}

    static Cgroup claim() throws IOException, NoCgroupException {
        Cgroup own = Cgroup.ofThisProcess()
                .orElseThrow(() -> new NoCgroupException(
                        "cgroup v2 is not mounted at " + Cgroup.TOP.folder(),
                        "boot with systemd.unified_cgroup_hierarchy=1, or mount cgroup2 there"));
        if (own.name().equals(SERVICES)) {
            return own.parent().orElseThrow();
        }
        if (Files.isDirectory(Path.of("/run/systemd/system")) && !isDelegated(own)) {
            own = SystemdScope.enter(own);
        }
        if (!Files.isWritable(own.folder().resolve("cgroup.subtree_control"))) {
            throw new NoCgroupException(
                    "this account cannot write the cgroup " + own.folder(),
                    "run Slotgate as root, or in a cgroup that is delegated to it and not mounted read-only");
        }
        // The root of the whole hierarchy, which has no type, is exempt.
        if (own.has("cgroup.type")) {
            vacate(own);
        }
        return own;
    }

    /** systemd marks it for root, and from version 251 for everyone. */
    private static boolean isDelegated(Cgroup cgroup) {
        return Stream.of("user.delegate", "trusted.delegate")
                        .anyMatch(mark -> HostFiles.hasAttribute(cgroup.folder(), mark))
                && Files.isWritable(cgroup.folder());
    }

    /** A process may fork while the others move. */
    private static void vacate(Cgroup cgroup) throws IOException {
        Cgroup services = cgroup.child(SERVICES).create();
        for (int round = 0;
                round < MOVING_ROUNDS && !cgroup.words("cgroup.procs").isEmpty();
                round++) {
            for (String process : cgroup.words("cgroup.procs")) {
                try {
                    services.write("cgroup.procs", process);
                } catch (IOException e) {
                    if (Files.exists(Path.of("/proc", process))) {
                        throw e;
                    }
                }
            }
        }
    }
}
