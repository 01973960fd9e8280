package dev.slotgate.launcher.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.client.terminal.WindowSize;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.TraceMode;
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

/** A sandbox that was built whole for a repeat serves nothing else, and only while the host is as it was. */
class WholeSpareTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    private TestResident resident;
    private Path work;
    private Path secret;

    @BeforeEach
    void start() throws IOException {
        resident = new TestResident(host, Duration.ofHours(1));
        work = host.folder("work");
        secret = host.file("work/secret", "hush");
    }

    @AfterEach
    void stop() {
        resident.close();
    }

    @Test
    void servesARepeatWithThatStepsOwnCommandEnvironmentAndInput() throws Exception {
        ProcessHandle waiting = repeat();

        TestStep next = usual("find /tmp /dev/shm -mindepth 1; echo $WORD; cat; cat secret; echo up; exec sleep 600")
                .env("WORD", "new")
                .stdin("typed\n".getBytes(UTF_8));
        RunningStep running = next.startUp();

        assertThat(next.stdout()).isEqualTo("new\ntyped\nup\n");
        Awaitility.await().until(() -> TestResident.lines(waiting, "comm").equals(List.of("sleep")));
        Awaitility.await().until(() -> !next.failed().isEmpty());
        running.kill();
    }

    @Test
    void takesALongOrderEvenIfASignalHasStoppedItForTheTracer() throws Exception {
        ProcessHandle waiting = repeat();
        TestHost.onHost("sh", "-c", "kill -WINCH " + waiting.pid());

        assertThat(usual("wc -c").stdin(new byte[900_000]).succeed()).isEqualTo("900000\n");
        assertThat(waiting.isAlive()).isFalse();
    }

    @Test
    void servesAnUntracedStepOnATerminal() throws Exception {
        for (int i = 0; i < 2; i++) {
            usual("true").trace(TraceMode.OFF).startOn(keyboard()).await();
        }
        ProcessHandle waiting = resident.awaitWhole();

        TestStep next = usual("stty size < /dev/tty").trace(TraceMode.OFF);
        next.startOn(keyboard()).await();

        assertThat(next.stdout()).isEqualTo("50 50\r\n");
        assertThat(waiting.isAlive()).isFalse();
    }

    @Test
    void isNotTheAccountsWhileItWaits() throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");

        assertThat(TestResident.lines(repeat(), "status")).contains("Uid:\t0\t0\t0\t0");
    }

    @Test
    void isPassedOverByAStepWithOtherRightsOrLimits() throws Exception {
        ProcessHandle waiting = repeat();

        TestStep reader = resident.sh("touch ran").cwd(work).read(work).blocked(secret);
        assertThat(reader.run().stderr()).contains("Read-only file system");
        assertThat(resident.sh("cat secret").cwd(work).write(work).succeed()).isEqualTo("hush");
        assertThat(usual("ulimit -t").limits(new StepLimits(64, 7, 7, 1 << 20)).succeed())
                .isEqualTo("7\n");
        assertThat(waiting.isAlive()).isTrue();
    }

    @Test
    void leavesABegunSpareForAStepOfAnotherKind() throws Exception {
        repeat();
        ProcessHandle begun = resident.awaitBegun();

        resident.sh("true").succeed();

        Awaitility.await().until(() -> !begun.isAlive());
    }

    @Test
    void isPassedOverByAnotherAccount() throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");
        repeat();

        assertThat(usual("id -G")
                        .as(new UnixAccount("slot08", 61708, 61708, List.of()))
                        .succeed())
                .isEqualTo("61708\n");
        assertThat(usual("id -u")
                        .as(new UnixAccount("slot09", 61709, 61709, List.of()))
                        .succeed())
                .isEqualTo("61709\n");
    }

    @Test
    void isPassedOverOnceTheGrantHasBeenReplaced() throws Exception {
        repeat();
        Path old = Files.move(work, host.base().resolve("old"));
        host.file("work/secret", "hush");

        usual("touch ran").succeed();

        assertThat(work.resolve("ran")).exists();
        assertThat(old.resolve("ran")).doesNotExist();
    }

    @Test
    void aBlockedFileStaysBlockedWhenTheHostRenamesItAndLinksItBack() throws Exception {
        repeat();

        Files.createLink(secret, Files.move(secret, work.resolve("moved")));

        assertThat(usual("cat secret").run().stderr()).contains("Permission denied");
    }

    @Test
    void aBlockedFileStaysBlockedWhenTheHostRemovesItAndLinksItBack() throws Exception {
        Path kept = Files.createLink(host.base().resolve("kept"), secret);
        repeat();

        Files.delete(secret);
        Files.createLink(secret, kept);

        assertThat(usual("cat secret").run().stderr()).contains("Permission denied");
    }

    @Test
    void refusesAWorkingFolderThatWasClosedMeanwhile() throws Exception {
        repeat();
        TestStep next = usual("true");

        TestHost.chmod(work, "rw-------");

        assertThat(next.refusal().code()).isEqualTo(Code.CWD_UNAVAILABLE);
        TestHost.chmod(work, "rwx------");
    }

    @Test
    void givesWayWhenTheHostMountsSomething() throws Exception {
        assumeTrue(TestHost.ROOT, "mounting needs root");
        Path inner = host.folder("work/mounted");
        ProcessHandle waiting = repeat();

        resident.mountTmpfs(inner);

        Awaitility.await().until(() -> !waiting.isAlive());
        assertThat(usual("stat -f -c %T mounted").succeed()).isEqualTo("tmpfs\n");
    }

    @Test
    void theDeathOfItsCommandsProcessCostsNoStep() throws Exception {
        repeat().destroyForcibly();

        usual("echo once >> ran").succeed();

        assertThat(work.resolve("ran")).hasContent("once");
    }

    @Test
    void runsNothingBeforeTheListenerHasHadItsSay() throws Exception {
        ProcessHandle waiting = repeat();

        assertThatThrownBy(() -> usual("touch ran").start(TestResident.UNWILLING))
                .hasMessage("the claim is not on disk");

        Awaitility.await().until(() -> !waiting.isAlive());
        assertThat(work.resolve("ran")).doesNotExist();
    }

    @Test
    void aHostAtRestKeepsOneSpareThatHoldsNoGrant() throws Exception {
        resident.close();
        resident = new TestResident(host, Spares.FRESH);

        for (int i = 0; i < 20; i++) {
            usual("true").succeed();
        }

        Awaitility.await()
                .untilAsserted(
                        () -> assertThat(resident.forks()).singleElement().matches(TestResident::isBegun));
    }

    /** Runs the usual step twice, and returns the process that waits to be the third. */
    private ProcessHandle repeat() throws Exception {
        usual("true").succeed();
        usual("touch /tmp/left /dev/shm/left").succeed();
        return resident.awaitWhole();
    }

    private static Keyboard keyboard() {
        return new Keyboard(new WindowSize(50, 50));
    }

    private TestStep usual(String script) throws IOException {
        return resident.sh(script).cwd(work).write(work).blocked(secret);
    }
}
