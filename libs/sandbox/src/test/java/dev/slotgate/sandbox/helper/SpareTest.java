package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.step.StepLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A sandbox that was begun ahead must be just what one built for its step would have been. */
class SpareTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    private static final StepLimits USUAL = new StepLimits(64, 0, 0, 1 << 20, 0, 0);

    private Sandbox sandbox;

    /** Mounts of its own, where it can have them: a change to the machine's would end the spare. */
    @BeforeEach
    void start() {
        sandbox = TestHost.ROOT ? host.sandboxUnder("unshare", "--mount") : host.sandbox();
    }

    @Test
    void servesTheNextStepWithThatStepsOwnGrantsAndNothingOfTheLast() throws Exception {
        Path first = host.folder("first");
        Path second = host.folder("second");
        sh("touch /tmp/left /dev/shm/left").write(first).succeed();
        ProcessHandle spare = awaitSpare();

        TestStep next = sh("find /tmp /dev/shm -mindepth 1; test -e " + first + " || touch " + second
                        + "/ran; echo up; exec sleep 600")
                .write(second);
        RunningStep running = next.startUp();

        assertThat(spare.children()).as("the command and the spawner").hasSize(2);
        assertThat(next.stdout()).isEqualTo("up\n");
        assertThat(second.resolve("ran")).exists();
        running.kill();
    }

    @Test
    void servesAnotherAccount() throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");
        sh("true").succeed();
        awaitSpare();

        TestStep other =
                sh("id -un; grep -c slot08 /etc/passwd || true").as(new UnixAccount("slot09", 61709, 61709, List.of()));

        assertThat(other.succeed()).isEqualTo("slot09\n0\n");
    }

    @Test
    void isPassedOverByAStepWithAnotherNetworkOrTmp() throws Exception {
        String hostNetwork = Files.readSymbolicLink(Path.of("/proc/self/ns/net")) + "\n";
        String network = "readlink /proc/self/ns/net";

        sh("true").succeed();
        awaitSpare();
        assertThat(sh(network).hostNetwork().succeed()).isEqualTo(hostNetwork);

        awaitSpare();
        assertThat(sh(network).succeed()).isNotEqualTo(hostNetwork);

        awaitSpare();
        TestStep roomier = sh("df -k --output=size /tmp").limits(new StepLimits(64, 0, 0, 2 << 20, 0, 0));
        assertThat(roomier.succeed()).endsWith(" 2048\n");
    }

    @Test
    void isPassedOverByAStepThatRestrictsASystemPath() throws Exception {
        sh("true").succeed();
        awaitSpare();

        assertThat(sh("ls /sys").blocked(Path.of("/sys")).run().stderr()).contains("Permission denied");
    }

    @Test
    void itsDeathCostsNoStep() throws Exception {
        sh("true").succeed();
        ProcessHandle spare = awaitSpare();

        spare.destroyForcibly();

        assertThat(sh("echo ran").succeed()).isEqualTo("ran\n");
    }

    @Test
    void givesWayWhenTheHostMountsSomething() throws Exception {
        assumeTrue(TestHost.ROOT, "mounting needs root");
        Path inner = host.folder("in/mounted");
        sh("true").succeed();
        ProcessHandle spare = awaitSpare();

        TestHost.onHost(
                "nsenter",
                "--mount=/proc/" + host.helpers().get(0).pid() + "/ns/mnt",
                "mount",
                "-t",
                "tmpfs",
                "tmpfs",
                inner.toString());

        Awaitility.await().until(() -> !spare.isAlive());
        assertThat(sh("stat -f -c %T " + inner).read(inner.getParent()).succeed())
                .isEqualTo("tmpfs\n");
    }

    private TestStep sh(String script) {
        return host.sh(script).limits(USUAL).in(sandbox);
    }

    /** Its new root is stacked on the host's. */
    private ProcessHandle awaitSpare() {
        return Awaitility.await()
                .ignoreExceptions()
                .until(
                        () -> host.helpers()
                                .get(0)
                                .children()
                                .filter(SpareTest::hasTwoRoots)
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static boolean hasTwoRoots(ProcessHandle fork) {
        try (Stream<String> mounts = Files.lines(Path.of("/proc/" + fork.pid() + "/mounts"))) {
            return mounts.filter(mount -> mount.split(" ", -1)[1].equals("/")).count() > 1;
        } catch (IOException gone) {
            return false;
        }
    }
}
