package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.StepLimits;
import java.nio.file.Path;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The launcher's way to start steps: forks of one helper. */
class ResidentTest {
    private static final StepLimits USUAL = new StepLimits(64, 0, 0, 0, 0, 0);

    @RegisterExtension
    final TestHost host = new TestHost();

    private Path state;
    private Sandbox sandbox;

    @BeforeEach
    void start() throws Exception {
        state = host.folder("state-" + "too-long-for-a-socket".repeat(6));
        sandbox = Sandbox.in(state, StepCgroups.NONE);
    }

    @AfterEach
    void stop() {
        sandbox.close();
        Awaitility.await().until(() -> residents().isEmpty());
    }

    @Test
    void noTwoStepsShareANamespace() throws Exception {
        String namespaces = "cd /proc/self/ns; readlink net pid ipc mnt user; echo up; exec sleep 600";
        List<TestStep> steps = List.of(sh(namespaces), sh(namespaces), sh(namespaces));
        List<RunningStep> running = List.of(
                steps.get(0).startUp(), steps.get(1).startUp(), steps.get(2).startUp());

        for (RunningStep step : running) {
            step.kill();
            step.await();
        }

        assertThat(steps.stream().flatMap(step -> step.stdout().lines().limit(5)))
                .hasSize(15)
                .doesNotHaveDuplicates();
    }

    @Test
    void eachStepHasItsWholeAllowanceOfProcessesWhateverRanBeforeOrRunsBesideIt() throws Exception {
        StepLimits four = new StepLimits(4, 0, 0, 0, 0, 0);
        String three = "sleep 600 & sleep 600 & sleep 600 & echo up; ";
        RunningStep beside = sh(three + "wait").limits(four).startUp();

        for (int i = 0; i < 4; i++) {
            TestStep.Outcome outcome =
                    sh(three + "sleep 600 & echo more").limits(four).run();
            assertThat(outcome.stdout()).isEqualTo("up\n");
            assertThat(outcome.stderr()).containsIgnoringCase("fork");
        }
        beside.kill();
    }

    @Test
    void aStepHasOnlyItsStandardStreamsAndNoIgnoredOrBlockedSignal() throws Exception {
        String script = "ls /proc/$$/fd; grep -E '^Sig(Ign|Blk)' /proc/self/status | cut -f2";

        assertThat(sh(script).succeed().lines()).containsExactly("0", "1", "2", "0".repeat(16), "0".repeat(16));
    }

    @Test
    void stepOutlivesTheResidentHelperWhichIsStartedAgain() throws Exception {
        RunningStep running = sh("echo up; exec sleep 600").startUp();
        ProcessHandle resident = residents().get(0);

        resident.destroyForcibly();
        resident.onExit().join();

        sh("true").succeed();
        sh("true").succeed();
        assertThat(residents()).hasSize(1);
        running.terminate();
        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(15));
    }

    @Test
    void anotherProcessOfTheSameAccountGetsNoHelper() throws Exception {
        sh("true").succeed();
        Path program = host.compile("knock");

        // A helper would report that it cannot parse this.
        Process stranger = new ProcessBuilder(program.toString(), "socket")
                .directory(state.resolve("helper").toFile())
                .start();

        assertThat(stranger.getInputStream().readAllBytes()).isEmpty();
        assertThat(stranger.waitFor()).isZero();
    }

    @Test
    void aStepFindsNothingOfTheLast() throws Exception {
        Path granted = host.folder("granted");
        sh("touch /tmp/left /dev/shm/left").write(granted).succeed();

        assertThat(sh("find /tmp /dev/shm -mindepth 1; test -e " + granted + " || echo absent")
                        .succeed())
                .isEqualTo("absent\n");
    }

    @Test
    void aStepSeesWhatTheHostHasMountedSinceTheLast() throws Exception {
        assumeTrue(TestHost.ROOT, "mounting needs root");
        Sandbox apart = host.sandboxUnder("unshare", "--mount");
        Path inner = host.folder("in/mounted");
        sh("true").in(apart).succeed();

        String mounts = "--mount=/proc/" + host.helpers().get(0).pid() + "/ns/mnt";
        TestHost.onHost("nsenter", mounts, "mount", "-t", "ramfs", "ramfs", inner.toString());

        assertThat(sh("stat -f -c %T " + inner)
                        .read(inner.getParent())
                        .in(apart)
                        .succeed())
                .isEqualTo("ramfs\n");
    }

    private TestStep sh(String script) {
        return host.sh(script).limits(USUAL).in(sandbox);
    }

    private List<ProcessHandle> residents() {
        String helper = state.resolve("slotgate-sandbox").toString();
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").equals(helper))
                .toList();
    }
}
