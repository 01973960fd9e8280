package dev.slotgate.e2e.programs;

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
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Hosts whose mounts and file servers give a file a second way in. Each is a private mount namespace. */
@NeedsRoot
class HostSetUpTest {
    @AutoClose
    private final Site site = new Site();

    private Path project;

    @BeforeEach
    void makeProject() {
        project = Tree.folder(site.root().resolve("project"), Owner.CALLER, "0755");
        Tree.file(
                Tree.folder(project.resolve("keys"), Owner.CALLER, "0755").resolve("key"),
                Owner.CALLER,
                "0644",
                "TOKEN");
    }

    @Test
    void rootReadsNoPrivateFileOfASystemPathAndIsToldWhy() {
        String setUp = "mount -t tmpfs -o mode=755 tmpfs /usr/local; echo open > /usr/local/open;"
                + " mkdir /usr/local/odd; mount -t proc proc /usr/local/odd; chmod 644 /usr/local/open; (umask 077; echo TOKEN > /usr/local/mine)";

        Exited run = onHostThat(setUp, "--", "cat", "/usr/local/open", "/usr/local/mine")
                .run();

        assertThat(run.stdout()).isEqualTo("open\n");
        assertThat(run.stderr()).contains("UNIX_PERMISSIONS", "/usr/local/mine is 0:0 0600");
    }

    @Test
    void secondMountOfABlockedPathIsBlockedToo() {
        String setUp = "mkdir folder; touch file; mount --bind keys folder; mount --bind keys/key file";

        Exited run = onHostThat(setUp, "--blocked", "ke*", "--", "sh", "-c", "cat folder/key file; echo ran")
                .run();

        assertThat(run.stdout()).isEqualTo("ran\n");
    }

    @Test
    void blockedPathThatRootCannotSeeIsARefusal() {
        Tree.file(
                Tree.folder(project.resolve("share"), Owner.STRANGER, "0700").resolve("key"),
                Owner.STRANGER,
                "0600",
                "TOKEN");

        Path squash = site.root().resolve("squash-root");
        Command.of(
                        "cc",
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-o",
                        squash,
                        Checkout.ROOT.resolve("e2e/src/test/c/squash-root.c"))
                .run()
                .orFail();
        assumeTrue(
                Command.of("unshare", "--mount", squash, project).run().code() == 0,
                "this file system has no idmapped mounts");

        Exited run = onHostThat(squash + " share", "--read", ".", "--blocked", "share/key", "--", "echo", "ran")
                .run();

        assertThat(run.stdout()).isEmpty();
        assertThat(run.stderr()).contains("BLOCK_UNENFORCEABLE", "EACCES");
    }

    private Command onHostThat(String setUp, Object... arguments) {
        return run(arguments).under("unshare", "--mount", "sh", "-ec", setUp + "; exec \"$@\"", "sh");
    }

    private Command run(Object... arguments) {
        return Checkout.slotgate(site.root().resolve("state"), "run")
                .arguments(arguments)
                .in(project);
    }
}
