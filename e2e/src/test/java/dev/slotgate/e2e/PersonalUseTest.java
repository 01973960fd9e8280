package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code ./slotgate run} with no instance: the first command of the README. */
class PersonalUseTest {
    private static final String STEP = """
            open('hello.txt', 'w').write('hi')
            try:
                open('../outside/escaped.txt', 'w')
            except OSError:
                print('kept inside')
            """;

    @AutoClose
    private final Site site = new Site();

    @Test
    void callerGetsAFileOfTheirOwnAndCannotWriteElsewhere() {
        assertConfinedAs(Owner.CALLER, run -> run);
    }

    @NeedsRoot
    @Test
    void ordinaryAccountGetsTheSame() {
        Exited reach = Command.of("test", "-x", Checkout.ROOT.resolve("slotgate"))
                .as(Owner.STRANGER)
                .run();
        assumeTrue(reach.code() == 0, "other accounts cannot reach " + Checkout.ROOT);

        assertConfinedAs(Owner.STRANGER, run -> run.as(Owner.STRANGER));
    }

    @NeedsRoot
    @Test
    void underSudoTheFileBelongsToWhoeverCalledSudo() {
        assertConfinedAs(
                Owner.STRANGER, run -> run.env("SUDO_UID", Owner.STRANGER.uid()).env("SUDO_GID", Owner.STRANGER.gid()));
    }

    /** The caller owns the folder outside too, so only the sandbox can be what stops the second write. */
    private void assertConfinedAs(Owner caller, UnaryOperator<Command> calling) {
        Path home = Tree.folder(site.root().resolve("caller"), caller, "0755");
        Path project = Tree.folder(home.resolve("project"), caller, "0750");
        Path outside = Tree.folder(home.resolve("outside"), caller, "0755");

        Exited run = calling.apply(Checkout.slotgate(home.resolve("state"), "run", "--", "python3", "-c", STEP))
                .env("HOME", home)
                .in(project)
                .run()
                .orFail();

        assertThat(project.resolve("hello.txt")).hasContent("hi");
        assertThat(Tree.entry(project.resolve("hello.txt")).owner()).isEqualTo(caller);
        assertThat(Tree.entry(project)).isEqualTo(new Tree.Entry(caller, "0750"));
        assertThat(outside).isEmptyDirectory();
        assertThat(run.stdout()).isEqualTo("kept inside\n");
        assertThat(run.stderr()).contains(project.toString());
    }
}
