package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each cause is named only where it is true, and its fix works when it is followed. */
@OnSharedInstance
class CausesTest {
    @AfterEach
    void removeWhatOtherTestsCouldNotWalk(Scenario scenario) {
        Tree.delete(scenario.path(""));
    }

    @Test
    void addingTheGrantCuresNoGrant(Scenario scenario) {
        Path logs = scenario.folder("logs");
        Path near = scenario.path("log");

        Denial denial =
                assertCured(Code.NO_GRANT, () -> scenario.launch("ls", logs).read(near));

        assertThat(denial.getFix())
                .isEqualTo("the grant " + near + " does not exist, and looks like a slip: correct it, or add " + logs
                        + " to read");
        assertThat(Calls.onlyDenial(scenario.launch("ls", logs)
                                .read(scenario.folder("other"))
                                .send())
                        .getFix())
                .isEqualTo("add " + logs + " to read");
    }

    @Test
    void nameThatNoRequestCouldSpellIsCuredByGrantingItsFolder(Scenario scenario) {
        Path in = scenario.folder("in");
        assertResult(scenario.sh("echo > $1/$(printf '\\351')", in).write(in).send())
                .succeeded();

        assertCured(Code.NO_GRANT, () -> scenario.sh("cat $1/$(printf '\\351')", in));
    }

    @Test
    void denialInAFolderTooDeepToNameIsUnexplainedAndNotNoise(Scenario scenario) {
        String script = """
                import os
                os.chdir('/tmp')
                for level in range(20):
                    os.mkdir('d' * 250)
                    os.chdir('d' * 250)
                os.close(os.open('f', os.O_CREAT, 0))
                open('f')
                """;

        assertThat(scenario.launch("python3", "-c", script).send().getDenials())
                .extracting(Denial::getCode)
                .containsOnly("UNEXPLAINED");
    }

    @Test
    void changingTheModeCuresUnixPermissions(Scenario scenario) {
        Path folder = scenario.folder("it's closed");
        Path file = scenario.file("it's closed/f", "x");
        Tree.set(folder, Owner.SHARED, "0600");

        assertCured(Code.UNIX_PERMISSIONS, () -> scenario.launch("cat", file).read(scenario.path("")));
    }

    @Test
    @NeedsRoot
    void changingTheGroupCuresASlotThatRootsFolderShutsOut(Scenario scenario) {
        Path out = scenario.folder("out", Owner.ROOT, "0755");

        Denial denial = assertCured(
                Code.UNIX_PERMISSIONS,
                () -> scenario.sh("echo > $1/result.json", out).user("alice").write(out));

        assertThat(denial.getBlockedAt()).isEqualTo(new BlockedAt(out.toString(), 0L, 0L, "0755"));
    }

    @Test
    void liftingTheRestrictionCuresBlocked(Scenario scenario) {
        Path file = scenario.file("f", "x");

        assertCured(
                Code.BLOCKED,
                () -> scenario.launch("cat", file).read(scenario.path("")).blocked(file));
        assertCured(
                Code.BLOCKED,
                () -> scenario.sh("echo > $1", file).write(scenario.path("")).readOnly(file));
    }

    @Test
    void grantingAHostRootCuresPrivateMount(Scenario scenario) {
        Path tool = Tree.file(scenario.site().hostRoot().resolve(scenario.name()), Owner.CALLER, "0644", "x");

        assertCured(Code.PRIVATE_MOUNT, () -> scenario.launch("cat", tool));
    }

    @Test
    @NeedsRoot
    void anotherUsersTreeIsHiddenAndNoGrantIsProposed(Scenario scenario) {
        Path file = Tree.file(scenario.site().treeOf("bob").resolve(scenario.name()), Owner.SLOT09, "0644", "x");

        Denial denial =
                Calls.onlyDenial(scenario.launch("cat", file).user("alice").send());

        assertThat(denial.getCode()).isEqualTo("PRIVATE_MOUNT");
        assertThat(denial.getFix()).startsWith("this cannot be granted");
    }

    @Test
    void aPortOfTheHostsLoopbackIsADenialThatSaysHowToNameIt(Scenario scenario) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Denial denial = Calls.onlyDenial(
                    Calls.launch(scenario, "loopback", server.getLocalPort()).send());

            assertThat(denial.getFix()).contains("NAME:" + server.getLocalPort(), "egress.addresses");
            assertThat(denial)
                    .extracting(Denial::getOperation, Denial::getPath, Denial::getErrno)
                    .containsExactly("connect", "127.0.0.1:" + server.getLocalPort(), "ECONNREFUSED");
        }
    }

    @Test
    void socketThatNobodyListensOnIsNoDenial(Scenario scenario) throws IOException {
        int closed;
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = server.getLocalPort();
        }

        Result result = Calls.launch(scenario, "loopback", closed, "connect", "@" + scenario.name())
                .send();

        assertResult(result).printed("ECONNREFUSED\nECONNREFUSED\n");
        assertThat(result.getDenials()).isEmpty();
    }

    @Test
    void callThatNeedsAPrivilegeIsUnexplained(Scenario scenario) {
        Path file = scenario.file("f", "x");

        Result result =
                Calls.launch(scenario, "trusted_xattr", file).write(file).send();

        assertThat(Calls.onlyDenial(result))
                .extracting(Denial::getCode, Denial::getErrno, Denial::getResolvedPath)
                .containsExactly("UNEXPLAINED", "EPERM", file.toString());
    }

    @Test
    void modeThatAStepSetInItsOwnTmpIsUnixPermissions(Scenario scenario) {
        Result result = scenario.sh("cd /tmp; echo > f; mkdir d; chmod 000 f d; cat f d/g")
                .send();

        assertThat(result.getDenials())
                .extracting(Denial::getCode, Denial::getResolvedPath, Denial::getBlockedAt)
                .containsExactly(
                        tuple("UNIX_PERMISSIONS", "/tmp/f", closed("/tmp/f")),
                        tuple("UNIX_PERMISSIONS", "/tmp/d/g", closed("/tmp/d")));
        assertThat(result.getDenials())
                .extracting(Denial::getFix)
                .allSatisfy(fix -> assertThat(fix).startsWith("in the step, run: chmod u+"));
    }

    @Test
    void grantReplacedAfterTheLaunchIsExplainedAsSuch(Scenario scenario) throws IOException {
        Path out = scenario.folder("out");
        Path signals = scenario.folder("signals");
        CompletableFuture<Result> step = scenario.sh(
                        "touch $2/started; until [ -e $2/go ]; do sleep 0.05; done; echo > $1/f", out, signals)
                .write(out, signals)
                .start();
        Waits.await("the step").until(() -> Files.exists(signals.resolve("started")));

        Files.move(out, scenario.path("old"));
        scenario.folder("out");
        scenario.file("signals/go", "");

        Denial denial = Calls.onlyDenial(step.join());
        assertThat(denial.getCode()).isEqualTo("NO_GRANT");
        assertThat(denial.getMessage()).contains(out + " was replaced after the launch");
        assertThat(denial.getFix()).startsWith("launch the step again");
        assertResult(scenario.sh("echo > $1/f", out).write(out).send()).succeeded();
    }

    private static BlockedAt closed(String path) {
        return new BlockedAt(path, (long) Owner.SERVICE.uid(), (long) Owner.SERVICE.gid(), "0000");
    }

    private static Denial assertCured(Code cause, Supplier<Draft> launch) {
        Denial denial = Calls.onlyDenial(launch.get().send());
        assertThat(denial.getCode()).as("%s", denial).isEqualTo(cause.name());

        Result cured = Fix.follow(denial, launch.get()).send();

        assertResult(cured).succeeded();
        assertThat(cured.getDenials()).as("after: %s", denial.getFix()).isEmpty();
        return denial;
    }
}
