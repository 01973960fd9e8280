package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailClosedTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    @ParameterizedTest
    @CsvSource({
        "close_range, namespaces",
        "setsid, start",
        "clone, (seccomp|namespaces)",
        "prctl, seccomp",
        "unshare, namespaces",
        "ioctl, network",
        "landlock_create_ruleset, landlock",
        "mount, mounts",
        "fsopen, mounts",
        "fsconfig, mounts",
        "fsmount, mounts",
        "openat2, mounts",
        "open_tree, mounts",
        "mount_setattr, mounts",
        "move_mount, mounts",
        "landlock_add_rule, mounts",
        "pivot_root, root",
        "umount2, root",
        "fchown, process",
        "socketpair, process",
        "capset, (account|supervision)",
        "prlimit64, core dumps",
        "landlock_restrict_self, landlock",
        "seccomp, seccomp",
        "ptrace, tracing",
        "signalfd4, supervision"
    })
    void runsNothingWhenAStageFails(String call, String stage) throws Exception {
        assertRunsNothing(call, stage);
    }

    @ParameterizedTest
    @ValueSource(strings = {"setgroups", "setresgid", "setresuid"})
    void runsNothingWhenItCannotBecomeTheSlot(String call) throws Exception {
        assumeTrue(TestHost.ROOT, "slots need root");
        assertRunsNothing(call, "(account|mounts|supervision)");
    }

    @Test
    void runsNothingWhenItCannotEnterItsUserNamespace() throws Exception {
        assumeTrue(TestHost.ROOT, "only under root does the command get a user namespace of its own");
        Refusal refusal = host.command("true")
                .limits(new StepLimits(4, 0, 0, 0, 0, 0))
                .in(failing("setns", "EIO"))
                .refusal();
        assertThat(refusal.message()).contains("cannot enter a user namespace");
    }

    @Test
    void saysWhenProcessesAreNotCountedForTheStepAlone() throws Exception {
        assumeTrue(TestHost.ROOT, "only under root does the command get a user namespace of its own");
        TestStep step = host.sh("for i in 1 2 3 4 5 6; do sleep 60 & done").limits(new StepLimits(4, 0, 0, 0, 0, 0));
        assertThat(isCountedAlone(step)).isTrue();
        assertThat(isCountedAlone(step.as(TestHost.SELF))).isFalse();

        // The helper cannot tell then whose /proc it has, and so makes no user namespace.
        step.as(TestHost.SLOT).in(failing("readlinkat", "EIO"));
        assertThat(step.run().stderr()).containsIgnoringCase("fork");
        assertThat(isCountedAlone(step)).isFalse();
    }

    private static boolean isCountedAlone(TestStep step) throws Exception {
        RunningStep running = step.start();
        running.await();
        return running.isCountedAlone();
    }

    @Test
    void theProbePassesOnlyWithLandlock() throws Exception {
        assertThat(new SelfTest(host.sandbox()).fault()).isEmpty();
        Refusal refusal = new SelfTest(failing("landlock_create_ruleset", "ENOSYS"))
                .fault()
                .orElseThrow();
        assertThat(refusal.code()).isEqualTo(Code.SANDBOX_UNAVAILABLE);
        assertThat(refusal.message()).contains("Landlock", "ENOSYS");
        assertThat(refusal.fix()).contains("lsm=");
    }

    @Test
    void aMissingOrSilentHelperIsARefusal() {
        for (Path helper : List.of(host.base().resolve("absent"), Path.of("/bin/true"))) {
            assertThat(new SelfTest(host.sandboxUnder(helper.toString()))
                            .fault()
                            .map(Refusal::code))
                    .contains(Code.SANDBOX_UNAVAILABLE);
        }
    }

    @Test
    void refusesAGrantReplacedSinceItWasChecked() throws Exception {
        Path grant = host.folder("grant");
        TestStep step = host.sh("touch " + grant + "/ran").write(grant);
        Path moved = Files.move(grant, host.base().resolve("moved"));

        Files.createSymbolicLink(grant, moved);
        assertThat(step.refusal().message()).contains(grant.toString(), "ELOOP");
        Files.delete(grant);
        host.folder("grant");
        assertThat(step.refusal().message()).contains(grant.toString(), "ESTALE");
        assertThat(List.of(grant, moved))
                .allSatisfy(folder -> assertThat(folder).isEmptyDirectory());
    }

    @Test
    void refusesABlockedFileReplacedSinceItWasChecked() throws Exception {
        Path work = host.folder("work");
        Path secret = host.file("work/secret", "old");
        Path saved = host.file("saved", "new");
        TestStep step = host.sh("cp secret copy").cwd(work).write(work).blocked(secret);
        Files.move(saved, secret, StandardCopyOption.ATOMIC_MOVE);

        assertThatThrownBy(step::start).hasMessageContainingAll(secret.toString(), "ESTALE");
        assertThat(work.resolve("copy")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tmp", "/var/tmp"})
    void refusesAWorkingFolderThatTheAccountCannotEnter(String parent) throws Exception {
        Path closed = TestHost.chmod(host.temporaryIn(parent), "rw-------");
        Refusal refusal = host.command("true").cwd(closed).refusal();
        assertThat(refusal.code()).isEqualTo(Code.CWD_UNAVAILABLE);
        assertThat(refusal.message()).contains(closed.toString(), "EACCES");
    }

    @Test
    void refusesAnotherAccountWithoutRoot() {
        assumeFalse(TestHost.ROOT, "root may become any account");
        Refusal refusal = host.command("true").as(TestHost.SLOT).refusal();
        assertThat(refusal.code()).isEqualTo(Code.SANDBOX_UNAVAILABLE);
        assertThat(refusal.message()).contains("without root");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/proc/sys", "/dev", "/sys/kernel"})
    void refusesToGrantTheKernelsOwnFolders(String path) throws Exception {
        assertThat(host.command("true").write(Path.of(path)).refusal().code()).isEqualTo(Code.GRANT_TOO_WIDE);
    }

    @Test
    void refusesWhatExecCannotCarry() {
        assertThat(List.of(
                        host.command(),
                        host.command("a\0b"),
                        host.command("true").env("A=B", "")))
                .allSatisfy(step -> assertThat(step.refusal().code()).isEqualTo(Code.INVALID_REQUEST));
    }

    private void assertRunsNothing(String call, String stage) throws Exception {
        Path out = host.folder("out");
        Refusal refusal = host.sh("touch " + out + "/ran")
                .write(out)
                .in(failing(call, "EIO"))
                .refusal();
        assertThat(refusal.code()).isEqualTo(Code.SANDBOX_UNAVAILABLE);
        assertThat(refusal.message()).containsPattern("stage " + stage + " failed: cannot .*: EIO");
        Awaitility.await()
                .until(() -> host.helpers().stream()
                        .flatMap(ProcessHandle::children)
                        .findAny()
                        .isEmpty());
        assertThat(out).isEmptyDirectory();
    }

    private Sandbox failing(String call, String errno) throws Exception {
        return host.sandboxUnder(host.compile("fail-syscall").toString(), call, errno);
    }
}
