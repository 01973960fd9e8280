package dev.slotgate.artifact;

import static dev.slotgate.artifact.Site.IMAGE;
import static dev.slotgate.artifact.Site.SERVICE;
import static dev.slotgate.artifact.Site.SHARED;
import static dev.slotgate.artifact.Site.assertRefused;
import static dev.slotgate.artifact.Site.publishing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Artifact;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest {
    private static final byte[] OTHER = Site.png(64, 2);

    private Site site;
    private Path staged;
    private Path shot;

    @BeforeEach
    void start(@TempDir Path root) throws Exception {
        site = new Site(root);
        staged = site.stage(IMAGE);
        shot = site.workspace.resolve("shots/a.png");
    }

    @Test
    void theImageArrivesWholeAndLeavesStaging() throws Exception {
        Artifact artifact = site.publish(publishing("shots/a.png").setSource(staged.toString()));

        assertThat(artifact)
                .isEqualTo(new Artifact(shot.toString(), "png", 8, 8, (long) IMAGE.length, Digests.sha256Hex(IMAGE)));
        assertThat(shot).hasBinaryContent(IMAGE);
        assertThat(shot.getParent().toFile().list()).containsExactly("a.png");
        assertThat(staged).doesNotExist();
        assertThat(site.notices).isEmpty();
    }

    @Test
    void missingFoldersArePreparedAndOnlyTheOwnersSlotMayReadTheFile() throws Exception {
        Site.assumeRoot();
        site.publish(publishing("_users/alice/site/a/b/s.jpg").setWrite(List.of("_users/alice/site")));

        Path tree = site.workspace.resolve("_users/alice");
        assertThat(Site.state(tree)).isEqualTo("61000:61008 2770");
        assertThat(Site.state(tree.resolve("site/a/b/s.jpg"))).isEqualTo("61000:61008 0640");
        assertThat(site.changes).extracting(ModeChange::getAfter).containsExactly("2770", "2750", "2770");
        assertThat(site.notices).extracting(Notice::getCode).containsExactly("FORMAT_DIFFERS");
    }

    @Test
    void aRefusalMadeBeforeTheServiceHasTheJobNamesBothEnds() throws Exception {
        Request.Builder request = publishing("shots/a.png");
        try (ArtifactService service = site.service()) {
            Refusal refusal = service.describe(
                    request.build(), site.approve(request), Refusal.of(Code.EXPIRED, "late", "resend"));

            assertThat(refusal.toString()).contains(staged.toString(), shot.toString());
        }
    }

    @Test
    void inASharedFolderTheFileTakesTheSharedGroup() throws Exception {
        Site.assumeRoot();
        site.publish("shots/a.png");

        assertThat(Site.state(shot)).isEqualTo(SERVICE + ":" + SHARED + " 0640");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SOURCE_MISSING     | rm shot.png
            SOURCE_MISSING     | rm -r ../artifacts
            SOURCE_NOT_REGULAR | mv shot.png real; ln -s real shot.png
            SOURCE_NOT_REGULAR | ln shot.png ../second
            SOURCE_NOT_REGULAR | rm shot.png; mkfifo shot.png
            SOURCE_NOT_REGULAR | rm shot.png; mkdir shot.png
            SOURCE_NOT_REGULAR | cd ..; mv artifacts real; ln -s real artifacts
            SOURCE_NOT_REGULAR | chmod 0 shot.png
            NOT_AN_IMAGE       | truncate -s 0 shot.png
            NOT_AN_IMAGE       | truncate -s -5 shot.png
            TOO_LARGE          | truncate -s 65M shot.png
            """)
    void aBadSourceChangesNothing(Code code, String step) throws Exception {
        Processes.sh(staged.getParent(), step);

        site.assertRefusedWithoutTrace(code, publishing("shots/new/a.png"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"../shot.png", "sub/shot.png", ".", "/", "/tmp/shot.png"})
    void aSourceMustBeDirectlyInStaging(String source) throws Exception {
        site.assertRefusedWithoutTrace(
                Code.SOURCE_OUTSIDE_SCOPE, publishing("shots/a.png").setSource(source));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PATH_IS_LINK       | ln -s ../other shots/sub/a.png
            PATH_IS_LINK       | rm -r shots/sub; ln -s . shots/sub
            DESTINATION_EXISTS | mkdir shots/sub/a.png
            DESTINATION_EXISTS | mkfifo shots/sub/a.png
            PREPARE_FAILED     | rm -r shots/sub; touch shots/sub; chmod 666 shots/sub
            """)
    void aBadDestinationChangesNothing(Code code, String step) throws Exception {
        site.publish("shots/sub/first.png");
        site.stage(IMAGE);
        Processes.sh(site.workspace, step);

        site.assertRefusedWithoutTrace(code, publishing("shots/sub/a.png"));
    }

    @Test
    void aNameThatIsTooLongAndSlotgatesOwnFoldersAreRefused() throws Exception {
        site.assertRefusedWithoutTrace(Code.PREPARE_FAILED, publishing("shots/" + "n".repeat(256)));
        site.assertRefusedWithoutTrace(Code.PATH_OUTSIDE_ROOTS, publishing("keys/a.png"));
    }

    @Test
    void admissionsRefusalNamesBothEnds() throws Exception {
        Refusal refusal = site.assertRefusedWithoutTrace(
                Code.DESTINATION_NOT_GRANTED, publishing("shots/a.png").setWrite(List.of("other")));

        assertThat(refusal.resolvedPath()).isEqualTo(shot.toString());
        assertThat(refusal.other().written()).isEqualTo("shot.png");
        assertThat(refusal.other().resolved()).hasToString(staged.toString());
    }

    @Test
    void nothingIsWrittenOrMadeInAFolderThatTheSlotCouldNotWrite() throws Exception {
        Site.assumeRoot();
        site.folder("shots", 0, 0, 0755);

        site.assertRefusedWithoutTrace(Code.PREPARE_FAILED, publishing("shots/a.png"));
        site.assertRefusedWithoutTrace(Code.PREPARE_FAILED, publishing("shots/new/a.png"));

        site.folder("shots/mine", Site.SLOT, Site.SLOT, 0700);
        site.publish("shots/mine/a.png");
        assertThat(Site.state(shot.getParent())).isEqualTo("0:0 0755");
    }

    @Test
    void aStickyFolderKeepsOthersFilesAlsoWherePreparationWouldMakeItSticky() throws Exception {
        Site.assumeRoot();
        site.folder("shots", SERVICE, SHARED, 02750);
        Site.own(Files.write(shot, OTHER), 0, 0, 0644);
        site.assertRefusedWithoutTrace(Code.DESTINATION_NOT_GRANTED, publishing("shots/a.png"));

        site.folder("shots", SERVICE, SHARED, 03770);
        Site.own(shot, Site.OTHER_SLOT, SHARED, 0660);
        site.assertRefusedWithoutTrace(Code.DESTINATION_NOT_GRANTED, publishing("shots/a.png"));

        Site.own(shot, Site.SLOT, SHARED, 0660);
        site.publish("shots/a.png");
        assertThat(shot).hasBinaryContent(IMAGE);
    }

    @Test
    void withoutOverwriteAFileThatAppearsMeanwhileIsKept() {
        site.meanwhile = () -> Files.write(shot, OTHER);

        assertRefused(
                Code.DESTINATION_EXISTS,
                () -> site.publish(publishing("shots/a.png").setOverwrite(false)));

        assertThat(shot).hasBinaryContent(OTHER);
        assertThat(staged).exists();
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo rewritten > shot.png", "echo rewritten > next; mv next shot.png"})
    void aSourceThatChangesAfterTheCopyIsNeitherPublishedNorRemoved(String step) throws Exception {
        site.meanwhile = () -> Processes.sh(staged.getParent(), step);

        site.publish("shots/a.png");

        assertThat(shot).hasBinaryContent(IMAGE);
        assertThat(staged).hasContent("rewritten");
        assertThat(site.notices).extracting(Notice::getCode).containsExactly("SOURCE_KEPT");
    }

    @ParameterizedTest
    @CsvSource({"PATH_IS_LINK, ln -s victim shots", "PREPARE_FAILED, mkdir shots"})
    void aFolderThatIsSwappedMeanwhileGetsNothing(Code code, String swap) {
        site.meanwhile = () -> Processes.sh(site.workspace, "mkdir victim; mv shots moved; " + swap);

        assertRefused(code, () -> site.publish("shots/a.png"));

        for (String folder : List.of("victim", "moved", "shots")) {
            assertThat(site.workspace.resolve(folder)).isEmptyDirectory();
        }
    }

    @Test
    void aReaderSeesOnlyWholeImagesAndNoDescriptorIsLeftOpen() throws Exception {
        site.publish("shots/a.png");
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Set<String>> reader = new FutureTask<>(() -> {
            Set<String> seen = new HashSet<>();
            do {
                seen.add(Digests.sha256Hex(Files.readAllBytes(shot)));
            } while (!done.get());
            return seen;
        });
        new Thread(reader).start();
        try {
            for (int round = 0; round < 100; round++) {
                site.stage(round % 2 == 0 ? OTHER : IMAGE);
                site.publish("shots/a.png");
            }
        } finally {
            done.set(true);
        }

        assertThat(reader.get()).isSubsetOf(Digests.sha256Hex(IMAGE), Digests.sha256Hex(OTHER));
        assertThat(shot.getParent().toFile().list()).containsExactly("a.png");
        Processes.sh(
                site.workspace,
                "! ls -l /proc/%d/fd | grep -F '%s'"
                        .formatted(ProcessHandle.current().pid(), site.root));
    }
}
