package dev.slotgate.sandbox.helper;

import static dev.slotgate.sandbox.helper.EvidenceTest.raw;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.TraceMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccessProbeTest {
    private static final Exit ALLOWED = new Exit.Exited(0);

    @RegisterExtension
    final TestHost host = new TestHost();

    @Test
    void whatIsAllowedExitsZeroAndChangesNothing() throws Exception {
        Path file = host.file("tree/file", "text");
        Path tree = file.getParent();
        FileTime changed = Files.getLastModifiedTime(tree);
        TestStep step = host.command().write(tree);
        for (Path path : List.of(file, tree)) {
            assertThat(step.ask(path, Access.READ)).isEqualTo(ALLOWED);
            assertThat(step.ask(path, Access.WRITE)).isEqualTo(ALLOWED);
        }
        assertThat(step.ask(tree.resolve("new"), Access.WRITE)).isEqualTo(ALLOWED);
        assertThat(step.failed()).isEmpty();
        assertThat(file).hasContent("text");
        assertThat(tree.resolve("new")).doesNotExist();
        assertThat(Files.getLastModifiedTime(tree)).isEqualTo(changed);
    }

    @Test
    void aPipeDoesNotBlock() throws Exception {
        Path tree = host.folder("tree");
        host.command("mkfifo", tree + "/pipe").write(tree).succeed();
        for (Access access : Access.values()) {
            assertThat(host.command().write(tree).ask(tree.resolve("pipe"), access))
                    .isEqualTo(ALLOWED);
        }
    }

    @Test
    void aDenialIsReportedAsTheRealCallWouldBe() throws Exception {
        Path file = host.file("tree/file", "text");
        Path tree = file.getParent();
        assertDenied(file, Access.READ, 13, Operation.READ, Need.READ, 0);
        assertDenied(tree, Access.READ, 13, Operation.LIST, Need.READ, 0);
        assertDenied(file, Access.WRITE, 30, Operation.WRITE, Need.WRITE, 0);
        assertDenied(tree, Access.WRITE, 30, Operation.CREATE, Need.CREATE, 0);
        assertDenied(tree.resolve("new"), Access.WRITE, 30, Operation.CREATE, Need.CREATE, 1);
        assertDenied(tree.resolve("a/new"), Access.WRITE, 2, Operation.CREATE, Need.CREATE, 2);
    }

    @Test
    void aDanglingLinkIsJudgedWhereItLeads() throws Exception {
        Path target = host.folder("other").resolve("new");
        Path link = Files.createSymbolicLink(host.folder("tree").resolve("link"), Path.of("../other/new"));
        TestStep step = host.command().write(link.getParent()).read(target.getParent());
        assertThat(step.ask(link, Access.WRITE)).isEqualTo(new Exit.Exited(30));
        assertThat(step.failed())
                .map(FailedCall::target)
                .containsExactly(new Target.File(link.toString(), raw(target), Need.CREATE, 1, true, null));
    }

    private void assertDenied(Path path, Access access, int errno, Operation operation, Need need, int missing)
            throws Exception {
        TestStep step = host.command().visible(host.base()).trace(TraceMode.OFF);
        assertThat(step.ask(path, access)).isEqualTo(new Exit.Exited(errno));
        assertThat(step.failed()).map(FailedCall::operation).containsExactly(operation);
        assertThat(step.failed().get(0).target())
                .isEqualTo(new Target.File(path.toString(), raw(path), need, missing, true, null));
    }
}
