package dev.slotgate.launcher.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.hostfs.UnixAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A sandbox that was begun ahead must be just what one built for its step would have been. */
class SpareTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    private TestResident resident;

    @BeforeEach
    void start() throws IOException {
        resident = new TestResident(host, Duration.ofHours(1));
    }

    @AfterEach
    void stop() {
        resident.close();
    }

    @Test
    void servesTheNextStepWithThatStepsOwnGrantsAndNothingOfTheLast() throws Exception {
        Path first = host.folder("first");
        Path second = host.folder("second");
        resident.sh("touch /tmp/left /dev/shm/left").write(first).succeed();
        ProcessHandle spare = resident.awaitBegun();

        TestStep next = resident.sh("find /tmp /dev/shm -mindepth 1; test -e " + first + " || touch " + second
                        + "/ran; echo up; exec sleep 600")
                .write(second);
        RunningStep running = next.startUp();

        assertThat(spare.children()).hasSize(1);
        assertThat(next.stdout()).isEqualTo("up\n");
        assertThat(second.resolve("ran")).exists();
        running.kill();
    }

    @Test
    void servesAnotherAccount() throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");
        resident.sh("true").succeed();
        resident.awaitBegun();

        TestStep other = resident.sh("id -un; grep -c slot08 /etc/passwd || true")
                .as(new UnixAccount("slot09", 61709, 61709, List.of()));

        assertThat(other.succeed()).isEqualTo("slot09\n0\n");
    }

    @Test
    void isPassedOverByAStepWithAnotherNetworkOrTmp() throws Exception {
        String hostNetwork = Files.readSymbolicLink(Path.of("/proc/self/ns/net")) + "\n";
        String network = "readlink /proc/self/ns/net";

        resident.sh("true").succeed();
        resident.awaitBegun();
        assertThat(resident.sh(network).hostNetwork().succeed()).isEqualTo(hostNetwork);

        resident.awaitBegun();
        assertThat(resident.sh(network).succeed()).isNotEqualTo(hostNetwork);

        resident.awaitWhole();
        TestStep roomier = resident.sh("df -k --output=size /tmp").limits(new StepLimits(64, 0, 0, 2 << 20));
        assertThat(roomier.succeed()).endsWith(" 2048\n");
    }

    @Test
    void isPassedOverByAStepThatRestrictsASystemPath() throws Exception {
        resident.sh("true").succeed();
        resident.awaitBegun();

        assertThat(resident.sh("ls /sys").blocked(Path.of("/sys")).run().stderr())
                .contains("Permission denied");
    }

    @Test
    void itsDeathCostsNoStep() throws Exception {
        resident.sh("true").succeed();
        ProcessHandle spare = resident.awaitBegun();

        spare.destroyForcibly();

        assertThat(resident.sh("echo ran").succeed()).isEqualTo("ran\n");
    }

    @Test
    void givesWayWhenTheHostMountsSomething() throws Exception {
        assumeTrue(TestHost.ROOT, "mounting needs root");
        Path inner = host.folder("in/mounted");
        resident.sh("true").succeed();
        ProcessHandle spare = resident.awaitBegun();

        resident.mountTmpfs(inner);

        Awaitility.await().until(() -> !spare.isAlive());
        assertThat(resident.sh("stat -f -c %T " + inner).read(inner.getParent()).succeed())
                .isEqualTo("tmpfs\n");
    }

    @Test
    void runsNothingBeforeTheListenerHasHadItsSay() throws Exception {
        Path out = host.folder("out");
        resident.sh("true").succeed();
        ProcessHandle spare = resident.awaitBegun();

        assertThatThrownBy(() -> resident.sh("touch " + out + "/ran").write(out).start(TestResident.UNWILLING))
                .hasMessage("the claim is not on disk");

        Awaitility.await().until(() -> !spare.isAlive());
        assertThat(out).isEmptyDirectory();
    }
}
