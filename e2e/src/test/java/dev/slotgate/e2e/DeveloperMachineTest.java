package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Personal runs in a HOME with a toolchain, credentials and a repository. */
class DeveloperMachineTest {
    @AutoClose
    private final Site site = new Site();

    private final Path home = Tree.folder(site.root().resolve("me"), Owner.CALLER, "0700");
    private final Path project = Tree.folder(home.resolve("project"), Owner.CALLER, "0755");

    @Test
    void stdinIsAStreamThatNeedNotEnd() {
        assertThat(run("--", "cat").stdin("hello\n").run().orFail().stdout()).isEqualTo("hello\n");
        assertThat(run("--", "head", "-n", 2)
                        .under("sh", "-c", "yes | \"$@\"", "sh")
                        .run()
                        .orFail()
                        .stdout())
                .isEqualTo("y\ny\n");
    }

    @Test
    void aShimFindsItsVersionAndTheCredentialsBesideItStayHidden() {
        outside("""
                mkdir -p ~/.pyenv/shims ~/.pyenv/versions/3/bin ~/.ssh; cd ~/.pyenv
                printf '#!/bin/sh\\nexec %s/versions/$(cat %s/version)/bin/tool\\n' "$PWD" "$PWD" > shims/tool
                printf '#!/bin/sh\\necho version 3\\n' > versions/3/bin/tool
                chmod +x shims/tool versions/3/bin/tool; echo 3 > version
                echo token | tee credentials.toml shims/.token ~/.ssh/key
                """);
        String path = home.resolve(".pyenv/shims") + ":/usr/bin:/bin";

        assertThat(run("--fail-on-denial", "--", "tool")
                        .env("PATH", path)
                        .run()
                        .orFail()
                        .stdout())
                .isEqualTo("version 3\n");
        for (String secret : List.of(".pyenv/credentials.toml", ".pyenv/shims/.token", ".ssh/key")) {
            Exited cat = run("--", "cat", home.resolve(secret))
                    .env("PATH", path)
                    .run()
                    .expect(1);
            assertThat(cat.stdout()).isEmpty();
            assertThat(cat.stderr()).containsAnyOf("PRIVATE_MOUNT", "BLOCKED");
        }
    }

    @Test
    void gitCommitsAsTheCallerAndReadsTheLogFromASubfolder() {
        outside("""
                git config --global user.name 'Ann "A" Lee'; git config --global user.email ann@example.com
                git config --global http.extraHeader 'Authorization: token'
                git init -q; mkdir sub; touch sub/file; git add .
                """);

        run("--", "git", "commit", "-qm", "first").run().orFail();

        assertThat(run("--", "git", "log", "--format=%an <%ae> %s")
                        .in(project.resolve("sub"))
                        .run()
                        .orFail()
                        .stdout())
                .isEqualTo("Ann \"A\" Lee <ann@example.com> first\n");
        assertThat(run("--", "git", "config", "--list").run().orFail().stdout())
                .contains("ann@")
                .doesNotContain("token");
    }

    @Test
    void theCommandLineToTryNextKeepsTheDefaultGrant() {
        Path data = Tree.file(home.resolve("my data"), Owner.CALLER, "0644", "rows");
        List<String> said = run("--", "cp", data, "the copy")
                .run()
                .expect(1)
                .stderr()
                .lines()
                .toList();

        outside(said.get(said.size() - 1));

        assertThat(project.resolve("the copy")).hasContent("rows");
    }

    @Test
    void personalPassesARunningInstanceBy() {
        try (Instance instance = Instance.start(site)) {
            run("--personal", "--", "touch", "mine").run().orFail();

            assertThat(project.resolve("mine")).exists();
            assertThat(instance.cli("audit", "requests", "--json")
                            .run()
                            .orFail()
                            .stdout())
                    .isEmpty();
        }
    }

    private Command run(Object... arguments) {
        return Checkout.slotgate(site.home(), "run")
                .arguments(arguments)
                .env("HOME", home)
                .in(project);
    }

    private void outside(String script) {
        Command.of("sh", "-ec", script)
                .env("HOME", home)
                .env("SLOTGATE_NO_BUILD", 1)
                .in(project)
                .run()
                .orFail();
    }
}
