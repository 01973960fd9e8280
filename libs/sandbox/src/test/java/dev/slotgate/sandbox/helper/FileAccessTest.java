package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileAccessTest {
    private static final String DENIED = "Permission denied";
    private static final String MISSING = "No such file";

    @RegisterExtension
    final TestHost host = new TestHost();

    @Test
    void writesItsGrantAsItsAccount() throws Exception {
        Path out = host.folder("out");
        host.sh("echo hi > f").write(out).cwd(out).succeed();
        assertThat(out.resolve("f")).hasContent("hi");
        assertThat(Files.getAttribute(out.resolve("f"), "unix:uid")).isEqualTo((int) TestHost.ACCOUNT.uid());
        assertThat(Files.getPosixFilePermissions(out.resolve("f")))
                .isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    }

    @Test
    void cannotChangeAReadGrantEvenAsItsOwner() throws Exception {
        Path file = host.file("in/f", "text");
        String script = "cat f; ! (echo x >> f) && ! chmod 600 f && ! touch f && ! rm f && ! mkdir d";
        assertThat(host.sh(script)
                        .as(TestHost.SELF)
                        .read(file.getParent())
                        .cwd(file.getParent())
                        .succeed())
                .isEqualTo("text");
        assertThat(file).hasContent("text");
    }

    @Test
    void aFileGrantGivesNothingBesideIt() throws Exception {
        Path file = host.file("d/granted", "");
        host.file("d/other", "secret");
        host.sh("echo x > granted && ! cat other")
                .write(file)
                .cwd(file.getParent())
                .succeed();
        assertThat(file).hasContent("x");
    }

    @Test
    void anUngrantedFileIsDeniedRatherThanMissing() throws Exception {
        Path file = host.file("ws/f", "secret");
        assertThat(host.sh("cat " + file).visible(file.getParent()).run().stderr())
                .contains(DENIED);
        assertThat(host.sh("cat " + file).run().stderr()).contains(MISSING);
    }

    @Test
    void seesItsOwnTreeButNoOtherUsers() throws Exception {
        Path own = host.file("ws/_users/alice/f", "a");
        host.file("ws/_users/bob/f", "b");
        TestStep.Outcome outcome = host.sh("cat f; stat ../bob")
                .visible(host.folder("ws"), own.getParent())
                .hidden(host.folder("ws/_users"), host.base().resolve("absent"))
                .read(own)
                .cwd(own.getParent())
                .run();
        assertThat(outcome.stdout()).isEqualTo("a");
        assertThat(outcome.stderr()).contains(MISSING);
    }

    @Test
    void cannotSeeOrMoveAHiddenFolderInsideItsGrant() throws Exception {
        Path key = host.file("home/local/state/key", "secret");
        Path inner = host.folder("home/local/state/work");
        Path link = Files.createSymbolicLink(host.base().resolve("spelling"), key.getParent());
        host.sh("! stat local/state/key && ! touch local/state/new && ! mv local moved && touch local/state/work/f")
                .write(host.folder("home"), inner)
                .hidden(link)
                .cwd(host.folder("home"))
                .succeed();
        assertThat(inner.resolve("f")).exists();
    }

    @Test
    void cannotSeeHiddenOrUngrantedPathsInsideASystemPath() throws Exception {
        host.sh("! ls /usr/share && ! cat /etc/hosts && ls /usr/include/linux && ! ls /usr/include")
                .hidden(Path.of("/usr/share"), Path.of("/etc/hosts"))
                .visible(Path.of("/usr/include"))
                .read(Path.of("/usr/include/linux"))
                .succeed();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tmp", "/dev/shm", "/var/tmp"})
    void cannotReadOrWriteBesideAGrant(String parent) throws Exception {
        Path workspace = host.temporaryIn(parent);
        Path out = host.folder(workspace.resolve("a/out"));
        Path in = host.file(workspace.resolve("a/in/f"), "in").getParent();
        host.file(workspace.resolve("a/secret"), "secret");
        String script = "cat ../in/f && touch f && ! cat ../secret && ! ls .. && ! touch ../x && ! touch ../../x"
                + " && ! touch ../in/x && touch /tmp/own /dev/shm/own";
        assertThat(host.sh(script)
                        .visible(workspace)
                        .write(out)
                        .read(in)
                        .cwd(out)
                        .succeed())
                .isEqualTo("in");
        assertThat(out.resolve("f")).exists();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tmp", "/var/tmp"})
    void entersAWorkingFolderThatItCannotReadOrWrite(String parent) throws Exception {
        Path cwd = host.file(host.temporaryIn(parent).resolve("f"), "secret").getParent();
        assertThat(host.sh("pwd; ! cat f && ! ls && ! touch g").cwd(cwd).succeed())
                .isEqualTo(cwd + "\n");
    }

    @Test
    void aGrantOfTmpReplacesThePrivateOne() throws Exception {
        Path folder = host.temporaryIn("/tmp");
        host.sh("touch " + folder + "/f").write(Path.of("/tmp")).succeed();
        assertThat(folder.resolve("f")).exists();
    }

    @Test
    void nestedGrantsAreOneWritableMount() throws Exception {
        Path outer = host.folder("w");
        host.sh("touch a/f r/g && ln a/f r/f && mv a b")
                .write(host.folder("w/a"), outer)
                .read(host.folder("w/r"), host.base())
                .cwd(outer)
                .succeed();
        assertThat(outer.resolve("r/f")).exists();
    }

    @Test
    void blockedPathsGiveErrorsWhateverTheGrants() throws Exception {
        Path file = host.file("w/a/b/db", "rows");
        Path deep = host.file("w/private/sub/f", "secret");
        String script = "! cat a/b/db && ! (echo x > a/b/db) && ! rm a/b/db && ! chmod 600 a/b/db && ! ln a/b/db l"
                + " && ! ls private && ! cat private/sub/f && ! touch private/n"
                + " && ! mv a z && ! mv a/b a/z && touch a/b/new";
        String seen = host.sh(script)
                .write(host.folder("w"), deep.getParent())
                .blocked(file, host.folder("w/private"))
                .cwd(host.folder("w"))
                .succeed();
        assertThat(seen).isEmpty();
        assertThat(file).hasContent("rows");
        assertThat(file.resolveSibling("new")).exists();
    }

    @Test
    void readOnlyPathsWinOverGrantsBeneathThem() throws Exception {
        Path file = host.file("w/a/plan/sub/p", "plan");
        String seen = host.sh("cat a/plan/sub/p && ! touch a/plan/sub/p && ! touch a/plan/n && ! mv a b && touch a/n")
                .write(host.folder("w"), file.getParent())
                .readOnly(host.folder("w/a/plan"))
                .cwd(host.folder("w"))
                .succeed();
        assertThat(seen).isEqualTo("plan");
    }

    @Test
    void aBlockHoldsUnderEverySpelling() throws Exception {
        host.file("real/secret", "secret");
        host.file("real/open", "open");
        Path link = Files.createSymbolicLink(host.folder("links").resolve("l"), host.folder("real"));
        String script = "cat %1$s/open && ! cat %1$s/secret && ! cat %2$s/secret".formatted(link, host.folder("real"));
        TestStep apart = host.sh(script).read(link, host.folder("real")).blocked(link.resolve("secret"));
        TestStep throughLink =
                host.sh(script).visible(link.getParent()).read(link).blocked(link.resolve("secret"));
        assertThat(apart.succeed()).isEqualTo("open");
        assertThat(throughLink.succeed()).isEqualTo("open");
    }

    @Test
    void aSystemFolderCanBeBlocked() throws Exception {
        assertThat(host.sh("ls /sys").succeed()).contains("devices");
        assertThat(host.sh("ls /sys").blocked(Path.of("/sys")).run().stderr()).contains("Permission denied");
    }

    @Test
    void everyMountButScratchSpaceIsReadOnlyAndNosuid() throws Exception {
        List<String> mounts = host.sh("cut -d' ' -f5,6 /proc/self/mountinfo")
                .succeed()
                .lines()
                .toList();
        assertThat(mounts).allMatch(mount -> mount.contains("nosuid"));
        assertThat(mounts.stream().filter(mount -> mount.contains(" rw")).map(mount -> mount.split(" ", 2)[0]))
                .isSubsetOf(
                        "/tmp",
                        "/var/tmp",
                        "/dev/shm",
                        "/dev/mqueue",
                        "/dev/pts",
                        "/proc",
                        Step.PRIVATE_HOME.toString())
                .contains("/tmp");
    }

    @Test
    void privateFoldersEndWithTheStep() throws Exception {
        assertThat(host.sh("touch f /tmp/f /dev/shm/f; pwd").succeed()).isEqualTo(Step.PRIVATE_HOME + "\n");
        assertThat(host.sh("find . /tmp /dev/shm -mindepth 1").succeed()).isEmpty();
    }

    @Test
    void namesPassByteForByteInAnyLocale() throws Exception {
        Path folder = host.folder(HostPaths.toFile(AbsolutePath.of(host.base() + "/résumé %41")));
        assertThat(host.sh("touch é && pwd").write(folder).cwd(folder).succeed())
                .endsWith("/résumé %41\n");
    }
}
