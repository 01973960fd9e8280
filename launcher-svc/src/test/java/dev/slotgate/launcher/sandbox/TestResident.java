package dev.slotgate.launcher.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** A sandbox with a resident helper, whose spares can be watched. */
final class TestResident implements AutoCloseable {
    static final StepListener UNWILLING = new StepListener() {
        @Override
        public void aboutToStart() {
            throw new IllegalStateException("the claim is not on disk");
        }

        @Override
        public void output(Stream stream, byte[] bytes) {}
    };

    private static final StepLimits USUAL = new StepLimits(64, 0, 0, 1 << 20);

    private final TestHost host;
    private final Sandbox sandbox;
    private final Set<ProcessHandle> earlier = new HashSet<>();

    TestResident(TestHost host, Duration fresh) throws IOException {
        this.host = host;
        // Mounts of its own, where it can have them: a change to the machine's would end the spares.
        String script = "#!/bin/sh\nexec " + (TestHost.ROOT ? "unshare --mount " : "") + host.helper() + " \"$@\"\n";
        Path helper = TestHost.chmod(host.file("helper", script), "rwx------");
        sandbox = new Sandbox(new ResidentHelper(helper, host.base().resolve("socket"), fresh));
    }

    TestStep sh(String script) {
        return host.sh(script).limits(USUAL).in(sandbox);
    }

    /** The PID 1 of each step and spare. */
    List<ProcessHandle> forks() {
        return host.helpers().get(0).children().toList();
    }

    /** The PID 1 of a new spare that has only an opening. */
    ProcessHandle awaitBegun() {
        return awaitNew(TestResident::isBegun);
    }

    /** The command's process of a new spare that is built whole. No step may be running. */
    ProcessHandle awaitWhole() {
        return awaitNew(fork -> fork.children().anyMatch(TestResident::waitsAtItsGate))
                .children()
                .findAny()
                .orElseThrow();
    }

    void mountTmpfs(Path folder) throws Exception {
        String namespace = "--mount=/proc/" + host.helpers().get(0).pid() + "/ns/mnt";
        TestHost.onHost("nsenter", namespace, "mount", "-t", "tmpfs", "tmpfs", folder.toString());
    }

    /** Its new root is stacked on the host's. */
    static boolean isBegun(ProcessHandle fork) {
        return lines(fork, "mounts").stream()
                        .filter(mount -> mount.split(" ", -1)[1].equals("/"))
                        .count()
                > 1;
    }

    /** None if the process has gone. */
    static List<String> lines(ProcessHandle process, String file) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid(), file));
        } catch (IOException gone) {
            return List.of();
        }
    }

    private static boolean waitsAtItsGate(ProcessHandle command) {
        return lines(command, "status").contains("State:\tS (sleeping)");
    }

    private ProcessHandle awaitNew(Predicate<ProcessHandle> ready) {
        ProcessHandle spare = Awaitility.await()
                .ignoreExceptions()
                .until(
                        () -> forks().stream()
                                .filter(fork -> !earlier.contains(fork) && ready.test(fork))
                                .findAny()
                                .orElseThrow(),
                        found -> true);
        earlier.add(spare);
        return spare;
    }

    @Override
    public void close() {
        sandbox.close();
        Awaitility.await().until(() -> host.helpers().isEmpty());
    }
}
