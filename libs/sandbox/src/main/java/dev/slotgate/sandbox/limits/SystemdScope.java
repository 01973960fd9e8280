package dev.slotgate.sandbox.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.Credentials;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks systemd for a delegated cgroup, for a command that was typed at a terminal. It lasts as long as its processes. */
final class SystemdScope {
    private static final Duration LONGEST = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(5);
    private static final String START_UNIT = "call org.freedesktop.systemd1 /org/freedesktop/systemd1"
            + " org.freedesktop.systemd1.Manager StartTransientUnit ssa(sv)a(sa(sv))";

    private SystemdScope() {}

    /** Moves this process and all that it has started there. */
    static Cgroup enter(Cgroup present) throws IOException, NoCgroupException {
        // A service would lose track of its process, and a capped scope its hold on it.
        if (!present.name().endsWith(".scope") || isCapped(present)) {
            throw new NoCgroupException(
                    "systemd has not delegated the cgroup of " + present.name(),
                    "give that unit Delegate=yes, as slotgate-launcher.service has, and restart it");
        }
        String scope = "slotgate-" + ProcessHandle.current().pid() + ".scope";
        request(scope, present);
        for (long began = System.nanoTime(); System.nanoTime() - began < LONGEST.toNanos(); ) {
            Optional<Cgroup> entered =
                    Cgroup.ofThisProcess().filter(now -> now.name().equals(scope));
            if (entered.isPresent()) {
                return entered.get();
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        throw refused("it did not start " + scope);
    }

    private static boolean isCapped(Cgroup cgroup) throws IOException {
        for (String file : List.of("memory.max", "memory.high", "cpu.max")) {
            if (cgroup.has(file) && cgroup.number(file) != Long.MAX_VALUE) {
                return true;
            }
        }
        return false;
    }

    private static void request(String scope, Cgroup present) throws IOException, NoCgroupException {
        boolean root = Credentials.process().uid() == 0;
        List<Long> processes = Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .map(ProcessHandle::pid)
                .toList();
        List<String> properties = new ArrayList<>(List.of(
                "PIDs au " + processes.size()
                        + processes.stream().map(pid -> " " + pid).collect(Collectors.joining()),
                "Delegate b true",
                "CollectMode s inactive-or-failed"));
        // Root stays within whatever limits its slice has. A user's manager is inside the user's slice already.
        present.parent()
                .filter(slice -> root && slice.name().endsWith(".slice"))
                .ifPresent(slice -> properties.add("Slice s " + slice.name()));
        // No word holds a space: systemd escapes them in the names of units.
        String command = "busctl %s %s %s fail %d %s 0"
                .formatted(
                        root ? "--system" : "--user",
                        START_UNIT,
                        scope,
                        properties.size(),
                        String.join(" ", properties));
        Process busctl =
                new ProcessBuilder(command.split(" ")).redirectErrorStream(true).start();
        String said = new String(busctl.getInputStream().readAllBytes(), UTF_8).strip();
        if (busctl.onExit().join().exitValue() != 0) {
            throw refused(said);
        }
    }

    private static NoCgroupException refused(String why) {
        return new NoCgroupException(
                "systemd gave this process no cgroup of its own: " + why,
                "run Slotgate as root or in a login session with dbus-user-session, or in a unit with Delegate=yes");
    }
}
