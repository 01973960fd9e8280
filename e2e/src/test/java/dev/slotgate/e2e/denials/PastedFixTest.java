package dev.slotgate.e2e.denials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A fix does no harm when root pastes it unread. */
@OnSharedInstance
@NeedsRoot
class PastedFixTest {
    @Test
    void noneOpensUpASystemPath(Scenario scene) {
        assumeTrue(Files.exists(Path.of("/etc/shadow")), "this host has no /etc/shadow");

        assertThat(scene.sh("test -r /etc/shadow; test -w /usr").send().getDenials())
                .extracting(Denial::getFix)
                .hasSize(2)
                .allSatisfy(fix -> assertThat(fix).contains("system path").doesNotContain("run:", "hostRoots"));
    }

    @Test
    void oneUsersFixInASharedFolderDoesNotShutOthersOut(Scenario scene) {
        Path file = Tree.set(scene.file("f", "x"), Owner.ROOT, "0600");
        Draft alice = scene.launch("cat", file).user("alice").read(file);

        Fix.follow(alice.send().getDenials().get(0), alice);

        assertThat(scene.launch("cat", file).user("bob").read(file).send().getStdout())
                .isEqualTo("x");
    }

    @Test
    void aLinkThatTheStepLeavesOnTheWayDoesNotRedirectIt(Scenario scene) throws IOException {
        Path work = scene.folder("work");
        Path inner = scene.folder("work/inner");
        Tree.set(scene.file("work/inner/f", "x"), Owner.ROOT, "0600");
        Path other = scene.folder("other");
        Path victim = Tree.set(scene.file("other/f", "x"), Owner.ROOT, "0600");
        Draft launch = scene.sh("cat $1/f; mv $1 $1.old; ln -s $2 $1", inner, other)
                .user("alice")
                .write(work);
        Denial denial = launch.send().getDenials().get(0);

        assertThat(Files.readSymbolicLink(inner)).isEqualTo(other);
        assertThat(denial.getFix()).contains("chgrp");
        assertThatThrownBy(() -> Fix.follow(denial, launch)).isInstanceOf(AssertionError.class);
        assertThat(Tree.entry(victim)).isEqualTo(new Tree.Entry(Owner.ROOT, "0600"));
    }
}
