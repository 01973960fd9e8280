package dev.slotgate.artifact;

import static dev.slotgate.artifact.Site.IMAGE;
import static dev.slotgate.artifact.Site.assertRefused;
import static dev.slotgate.artifact.Site.publishing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.artifact.state.RecordedDrafts;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.NewFile;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service with a full disk, a mount in its way, few privileges, or a sudden end: each in a JVM of its own. */
class SurroundingsTest {
    private static final String CAPABILITIES = "-all,+dac_override,+chown,+fowner,+fsetid";
    private static final List<String> PRIVATE_MOUNTS = Site.ROOT
            ? List.of("unshare", "--mount")
            : List.of("unshare", "--mount", "--map-current-user", "--keep-caps");

    @TempDir
    Path root;

    @Test
    void aFullDiskLeavesTheEarlierImageAndNothingElse() throws Exception {
        Processes.play(PRIVATE_MOUNTS, FullDisk.class, root);
    }

    static final class FullDisk implements Processes.Program {
        @Override
        public void play(Path root) throws Exception {
            Processes.sh(root, "mkdir ws; mount -t tmpfs -o size=64k,mode=755 none ws");
            Site site = new Site(root);
            site.stage(IMAGE);
            site.publish("shots/a.png");
            Path staged = site.stage(Site.png(200, 3));

            assertThat(assertRefused(Code.PREPARE_FAILED, () -> site.publish("shots/a.png"))
                            .message())
                    .contains("No space left");

            assertThat(site.workspace.resolve("shots").toFile().list()).containsExactly("a.png");
            assertThat(site.workspace.resolve("shots/a.png")).hasBinaryContent(IMAGE);
            assertThat(staged).exists();
            site.stage(Site.png(100, 4));
            assertThat(site.publish("shots/a.png").getWidth()).isEqualTo(100);
        }
    }

    @Test
    void cleanUpEntersNoMountAndFinishesOnceItIsGone() throws Exception {
        Processes.play(PRIVATE_MOUNTS, MountInScope.class, root);
    }

    static final class MountInScope implements Processes.Program {
        @Override
        public void play(Path root) throws Exception {
            Site site = new Site(root);
            Path staging = site.stage(IMAGE).getParent();
            Processes.sh(
                    root,
                    "mkdir outside; touch outside/file; mkdir '%1$s/m'; mount --bind outside '%1$s/m'"
                            .formatted(staging));

            site.close("main");

            assertThat(staging.getParent()).doesNotExist();
            assertThat(root.resolve("outside/file")).exists();
            Processes.sh(root, "umount run/scopes/.slotgate-closed-*/artifacts/m");
            site.tidy();
            assertThat(root.resolve("run/scopes")).isEmptyDirectory();
        }
    }

    @Test
    void theServiceAccountWithFourCapabilitiesServesSlotsAndLendsThemNothing() throws Exception {
        Site.assumeRoot();
        Site.own(root, Site.SERVICE, Site.SERVICE, 0755);
        Processes.play(
                List.of(
                        "setpriv",
                        "--reuid=61000",
                        "--regid=61000",
                        "--clear-groups",
                        "--inh-caps=" + CAPABILITIES,
                        "--ambient-caps=" + CAPABILITIES),
                FourCapabilities.class,
                root);
    }

    static final class FourCapabilities implements Processes.Program {
        @Override
        public void play(Path root) throws Exception {
            Site site = new Site(root, true);
            Path staged = Site.own(site.stage(IMAGE), Site.OTHER_SLOT, Site.OTHER_SLOT, 0600);
            assertThat(Site.state(staged.getParent())).isEqualTo("61000:61008 2770");
            site.assertRefusedWithoutTrace(Code.SOURCE_NOT_REGULAR, publishing("shots/a.png"));

            Site.own(staged, Site.SLOT, Site.SLOT, 0600);
            site.assertRefusedWithoutTrace(
                    Code.SOURCE_NOT_REGULAR, publishing("shots/a.png").setAccount("app"));
            site.folder("roots", 0, 0, 0755);
            site.assertRefusedWithoutTrace(Code.PREPARE_FAILED, publishing("roots/a.png"));

            site.publish("shots/a.png");
            assertThat(Site.state(site.workspace.resolve("shots"))).isEqualTo("61000:61001 2770");
            assertThat(Site.state(site.workspace.resolve("shots/a.png"))).isEqualTo("61000:61001 0640");

            Site.own(Files.createDirectories(staged.resolveSibling("a/b")).getParent(), Site.SLOT, Site.SLOT, 0);
            site.close("main");
            assertThat(root.resolve("run/scopes")).isEmptyDirectory();
        }
    }

    @Test
    void theNextStartRemovesADraftThatACrashLeft() throws Exception {
        Path folder = Files.createDirectory(root.resolve("shots"));
        Files.write(folder.resolve("a.png"), IMAGE);
        Processes.play(List.of(), CrashBeforeRename.class, root);
        assertThat(folder.toFile().list()).hasSize(2);

        new Site(root);

        assertThat(folder.toFile().list()).containsExactly("a.png");
        assertThat(root.resolve("state/drafts")).isEmptyDirectory();
    }

    static final class CrashBeforeRename implements Processes.Program {
        @Override
        public void play(Path root) throws Exception {
            try (Descriptor folder = Descriptor.openRoot(AbsolutePath.of(root + "/shots"))
                            .orElseThrow();
                    NewFile file = NewFile.in(folder)) {
                new RecordedDrafts(root.resolve("state")).withName(folder, name -> {
                    file.link(name);
                    Runtime.getRuntime().halt(0);
                    return true;
                });
            }
        }
    }
}
