package dev.slotgate.e2e.testhost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where Slotgate gets a cgroup from, seen through personal runs. */
@OnTestHost
class DelegationTest {
    private static final Owner DEVELOPER = new Owner(1500, 1500);

    private Path folder;

    @BeforeEach
    void makeFolder() {
        folder = Tree.folder(Tree.temporary().resolve("project"), DEVELOPER, "0777");
    }

    @Test
    void userWhoseSystemdDelegatesGetsACap() {
        Guest.sh("useradd -m -u 1500 developer; systemctl start user@1500");

        Exited run =
                greedy().as(DEVELOPER).env("XDG_RUNTIME_DIR", "/run/user/1500").run();

        assertThat(run.stderr()).contains("OUT_OF_MEMORY", "raise --memory-bytes");
        Waits.await("the cgroups' removal").until(() -> Guest.stepCgroups().isEmpty());
    }

    @Test
    void userWithoutASessionIsRefusedWithTheFix() {
        Exited run = greedy().as(DEVELOPER).run().expect(126);

        assertThat(run.stderr()).contains("LIMIT_UNENFORCEABLE", "dbus-user-session");
    }

    @Test
    void serviceThatIsNotDelegatedIsLeftInItsCgroupAndRefused() {
        Exited run = greedy().under(
                        "systemd-run", "--quiet", "--wait", "--pipe", "--same-dir", "-E", "SLOTGATE_NO_BUILD")
                .run()
                .expect(126);

        assertThat(run.stderr()).contains("LIMIT_UNENFORCEABLE", "Delegate=yes");
    }

    @Test
    void refusedRunLeavesNoCgroupInAUnitThatGoesOn() {
        String thenLook = "\"$@\" 2>&1; find /sys/fs/cgroup -name 'slotgate-steps-*'";
        Exited run = Checkout.slotgate(folder.resolveSibling("state"), "run", "--memory-bytes", 1L << 50, "--", "true")
                .in(folder)
                .under(
                        "systemd-run",
                        "-qPd",
                        "-p",
                        "Delegate=yes",
                        "-E",
                        "SLOTGATE_NO_BUILD",
                        "--wait",
                        "sh",
                        "-c",
                        thenLook.replace("$", "$$"),
                        "sh")
                .run();

        assertThat(run.stdout()).contains("LIMIT_UNENFORCEABLE").doesNotContain("slotgate-steps-");
    }

    private Command greedy() {
        return Checkout.slotgate(
                        folder.resolveSibling("state"),
                        "run",
                        "--memory-bytes",
                        32 * Guest.MIB,
                        "--",
                        "sh",
                        "-c",
                        Guest.hold(100, ""))
                .in(folder);
    }
}
