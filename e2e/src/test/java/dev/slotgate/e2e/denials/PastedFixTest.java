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
    void noneOpensUpASystemPath(Scenario scenario) {
        assumeTrue(Files.exists(Path.of("/etc/shadow")), "this host has no /etc/shadow");

        assertThat(scenario.sh("test -r /etc/shadow; ! touch /usr/f").send().getDenials())
                .extracting(Denial::getFix)
                .hasSize(2)
                .allSatisfy(fix -> assertThat(fix).contains("system path").doesNotContain("run:", "hostRoots"));
    }

    @Test
    void oneUsersFixInASharedFolderDoesNotShutOthersOut(Scenario scenario) {
        Path file = Tree.set(scenario.file("f", "x"), Owner.ROOT, "0600");
        Draft alice = scenario.launch("cat", file).user("alice").read(file);

        Fix.follow(alice.send().getDenials().get(0), alice);

        assertThat(scenario.launch("cat", file).user("bob").read(file).send().getStdout())
                .isEqualTo("x");
    }

    @Test
    void aLinkThatTheStepLeavesOnTheWayDoesNotRedirectIt(Scenario scenario) throws IOException {
        Path work = scenario.folder("work");
        Path inner = scenario.folder("work/inner");
        Tree.set(scenario.file("work/inner/f", "x"), Owner.ROOT, "0600");
        Path other = scenario.folder("other");
        Path victim = Tree.set(scenario.file("other/f", "x"), Owner.ROOT, "0600");
        Draft launch = scenario.sh("cat $1/f; mv $1 $1.old; ln -s $2 $1", inner, other)
                .user("alice")
                .write(work);
        Denial denial = launch.send().getDenials().get(0);

        assertThat(Files.readSymbolicLink(inner)).isEqualTo(other);
        assertThat(denial.getFix()).contains("chgrp");
        assertThatThrownBy(() -> Fix.follow(denial, launch)).isInstanceOf(AssertionError.class);
        assertThat(Tree.entry(victim)).isEqualTo(new Tree.Entry(Owner.ROOT, "0600"));
    }
}
