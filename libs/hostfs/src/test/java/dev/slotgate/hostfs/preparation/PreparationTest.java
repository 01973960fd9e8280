package dev.slotgate.hostfs.preparation;

import static dev.slotgate.hostfs.preparation.Accounts.AS_APP;
import static dev.slotgate.hostfs.preparation.Accounts.AS_SLOT;
import static dev.slotgate.hostfs.preparation.Accounts.SERVICE;
import static dev.slotgate.hostfs.preparation.Accounts.SHARED;
import static dev.slotgate.hostfs.preparation.Accounts.SLOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.events.Area;
import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Scratch;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreparationTest {
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private Scratch host;

    @BeforeEach
    void makeRoot(@TempDir Path root) throws Exception {
        assumeTrue(Scratch.isRoot(), Accounts.NEEDS_ROOT);
        host = new Scratch(root);
        host.folder("", SERVICE, SERVICE, 0755);
    }

    @Test
    void missingFolderIsCreatedWithItsParents() throws Exception {
        assertThat(prepare(AS_SLOT, host.place("a/out"), host.place("mine", Area.OWN)))
                .isEmpty();

        assertThat(host.snapshot())
                .isEqualTo(Map.of(
                        "", "61000:61000 0755",
                        "a", "61000:61001 2750",
                        "a/out", "61000:61001 2770",
                        "mine", "61000:61008 2770"));
        assertThat(changes).containsExactly("a null>2750", "a/out null>2770", "mine null>2770");
    }

    @Test
    void appAccountGetsPlainFoldersEvenUnderASetgidParent() throws Exception {
        host.folder("a", SERVICE, SHARED, 02770);

        assertThat(prepare(AS_APP, "a/b/out")).isEmpty();

        assertThat(List.of(host.state("a/b"), host.state("a/b/out"))).containsOnly("61000:61001 0755");
    }

    @ParameterizedTest
    @CsvSource({"2750,2770", "0755,2770", "0700,2770", "0777,2770", "1755,3770"})
    void serviceOwnedFolderIsRepaired(String before, String after) throws Exception {
        host.folder("out", SERVICE, SHARED, Integer.parseInt(before, 8));
        host.folder("out/child", SERVICE, SHARED, 0700);

        assertThat(prepare(AS_SLOT, "out")).isEmpty();

        assertThat(host.state("out")).isEqualTo("61000:61001 " + after);
        assertThat(host.state("out/child")).isEqualTo("61000:61001 0700");
        assertThat(changes).containsExactly("out " + before + ">" + after);
    }

    @Test
    void childOfRootMakesTheFolderSticky() throws Exception {
        host.folder("out", SERVICE, SHARED, 02770);
        host.file("out/blueprint", 0, 0, 0644);

        prepare(AS_SLOT, "out");
        prepare(AS_SLOT, "out");

        assertThat(host.state("out")).isEqualTo("61000:61001 3770");
        assertThat(changes).containsExactly("out 2770>3770");
    }

    @Test
    void ancestorGainsGroupSearchOnlyWhereTheSlotCannotPass() throws Exception {
        host.folder("a", SERVICE, SERVICE, 0711);
        host.folder("a/b", SERVICE, SHARED, 0700);
        host.folder("a/b/c", SERVICE, SHARED, 0705);
        host.folder("a/b/c/out", SERVICE, SHARED, 02770);

        assertThat(prepare(AS_SLOT, "a/b/c/out")).isEmpty();

        assertThat(changes).containsExactly("a/b 0700>0710", "a/b/c 0705>0715");
        assertThat(host.state("a/b")).isEqualTo("61000:61001 0710");
    }

    @Test
    void appAccountChangesNoMode() throws Exception {
        host.folder("a", SERVICE, SHARED, 0700);
        host.folder("a/out", SERVICE, SERVICE, 0750);
        host.folder("closed", SERVICE, SHARED, 0500);
        Map<String, String> before = host.snapshot();

        assertThat(prepare(AS_APP, "a/out", "closed"))
                .extracting(found -> found.blockedAt().getMode())
                .containsExactly("0500");
        assertThat(host.snapshot()).isEqualTo(before);
    }

    @Test
    void folderThatIsBothTargetAndAncestorChangesOnce() throws Exception {
        host.folder("old", SERVICE, SHARED, 0700);

        prepare(AS_SLOT, "old/out", "old", "new", "new/out");

        assertThat(changes).containsExactly("new null>2770", "new/out null>2770", "old 0700>2770", "old/out null>2770");
    }

    @ParameterizedTest
    @CsvSource({"bad,0755", "bad,0777", "bad/out,0750"})
    void groupThatTheSlotLacksIsRefusedBeforeAnyChange(String grant, String mode) throws Exception {
        host.folder("good", SERVICE, SHARED, 02750);
        Path bad = host.folder("bad", SERVICE, SERVICE, Integer.parseInt(mode, 8));

        Refusal refusal = refusedUnchanged("good", "new", grant);

        assertThat(refusal.code()).isEqualTo(Code.PREPARE_FAILED);
        assertThat(refusal.message()).contains("61000:61000 " + mode);
        assertThat(refusal.fix()).contains("chgrp 61001 " + bad);
        assertThat(refusal.blockedAt()).isEqualTo(new BlockedAt(bad.toString(), SERVICE, SERVICE, mode));
    }

    @Test
    void otherFaultsAreForeseenToo() throws Exception {
        host.file("file", SERVICE, SHARED, 0660);
        Files.createSymbolicLink(host.root().resolve("link"), host.folder("real", SERVICE, SHARED, 02750));

        assertThat(refusedUnchanged("a", "link").code()).isEqualTo(Code.PATH_IS_LINK);
        assertThat(refusedUnchanged("a", "file/out").message()).contains("not a folder");
        assertThat(refusedUnchanged("a/" + "n".repeat(256)).message()).contains("longer than 255 bytes");
    }

    @Test
    void rootIsNeverChanged() throws Exception {
        host.folder("", SERVICE, SHARED, 0700);

        assertThat(refusedUnchanged("out").blockedAt().getPath())
                .isEqualTo(host.root().toString());
    }

    @Test
    void othersFoldersFilesAndHostRootsAreLeftAsTheyAre() throws Exception {
        host.folder("roots", 0, 0, 0755);
        host.folder("slots", SLOT, SLOT, 0700);
        host.folder("closed", 0, 0, 0700);
        host.file("readable", SERVICE, SHARED, 0640);
        host.file("writable", SERVICE, SHARED, 0660);
        host.folder("tools", SERVICE, SHARED, 02750);
        Map<String, String> before = host.snapshot();

        assertThat(prepare(AS_SLOT, "slots", "writable")).isEmpty();
        assertThat(prepare(AS_SLOT, "roots", "readable", "closed/out")).hasSize(3);
        assertThat(prepare(AS_SLOT, host.place("tools", Area.HOST), host.place("tools/new", Area.HOST)))
                .hasSize(2);
        assertThat(host.snapshot()).isEqualTo(before);
    }

    @Test
    void changesBeforeAnUnforeseeableRefusalAreReported() throws Exception {
        host.folder("a", SERVICE, SHARED, 02750);
        try (HostTree tree = new HostTree()) {
            Preparation preparation = new Preparation(tree, AS_SLOT);
            preparation.grant(host.place("a"));
            preparation.grant(host.place("b"));
            host.folder("b", 0, 0, 0755);

            Refusal refusal = catchThrowableOfType(RefusedException.class, () -> preparation.apply(this::note))
                    .refusal();

            assertThat(refusal.code()).isEqualTo(Code.PREPARE_FAILED);
        }
        assertThat(changes).containsExactly("a 2750>2770");
        assertThat(host.state("b")).isEqualTo("0:0 0755");
    }

    @Test
    void concurrentLaunchesAgreeAndCreateEachFolderOnce() throws Exception {
        List<Callable<List<Obstacle>>> launches = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            String grant = "run" + i / 8 + (i % 2 == 0 ? "/a" : "/a/b/out");
            launches.add(() -> prepare(AS_SLOT, grant));
        }
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<List<Obstacle>> launch : threads.invokeAll(launches)) {
                assertThat(launch.get()).isEmpty();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(host.snapshot()).hasSize(201).allSatisfy((name, state) -> {
            boolean target = name.endsWith("/a") || name.endsWith("/out");
            assertThat(state)
                    .isEqualTo(name.isEmpty() ? "61000:61000 0755" : "61000:61001 " + (target ? "2770" : "2750"));
        });
        assertThat(changes).filteredOn(change -> change.contains("null")).hasSize(200);
    }

    private Refusal refusedUnchanged(String... grants) throws Exception {
        Map<String, String> before = host.snapshot();
        Refusal refusal = catchThrowableOfType(RefusedException.class, () -> prepare(AS_SLOT, grants))
                .refusal();
        assertThat(host.snapshot()).isEqualTo(before);
        assertThat(changes).isEmpty();
        return refusal;
    }

    private List<Obstacle> prepare(Grantee grantee, String... grants) throws Exception {
        return prepare(grantee, Arrays.stream(grants).map(host::place).toArray(Place[]::new));
    }

    @ParameterizedTest
    @CsvSource({
        "'u:61077:rwx,g::r-x,m::r-x', user:61077:r-x",
        "'u:61077:rwx,g::r-x,m::rwx', user:61077:rwx",
        "'g:61077:rwx,g::rwx,m::--x', group:61077:--x"
    })
    void repairThroughAnAclGivesNobodyElseMore(String entries, String kept) throws Exception {
        Path folder = host.folder("out", SERVICE, SHARED, 02750);
        output("setfacl", "-m", entries, folder.toString());

        assertThat(prepare(AS_SLOT, "out")).isEmpty();

        assertThat(output("getfacl", "-cnp", folder.toString()))
                .containsExactlyInAnyOrder("user::rwx", "group::rwx", "mask::rwx", "other::---", kept);
        assertThat(changes).singleElement().asString().endsWith(">2770");
    }

    @Test
    void aclEntryThatRestrictsTheSlotIsNotOverruled() throws Exception {
        Path folder = host.folder("out", SERVICE, SHARED, 02750);
        output("setfacl", "-m", "u:61008:r-x", folder.toString());

        assertThatThrownBy(() -> prepare(AS_SLOT, "out")).hasMessageContaining("ACL");
        assertThat(changes).isEmpty();
    }

    @Test
    void newFolderUnderADefaultAclIsWritableAndKeepsWhatItInherits() throws Exception {
        Path parent = host.folder("a", SERVICE, SHARED, 02750);
        output("setfacl", "-d", "-m", "u:61077:r-x,g::r-x", parent.toString());

        assertThat(prepare(AS_SLOT, "a/out")).isEmpty();

        assertThat(output("getfacl", "-acnp", parent + "/out")).contains("group::rwx", "user:61077:r-x");
    }

    private static List<String> output(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> lines =
                process.inputReader().lines().filter(line -> !line.isEmpty()).toList();
        assertThat(process.waitFor()).as("%s", lines).isZero();
        return lines;
    }

    private List<Obstacle> prepare(Grantee grantee, Place... grants) throws Exception {
        try (HostTree tree = new HostTree()) {
            Preparation preparation = new Preparation(tree, grantee);
            List<Obstacle> obstacles = new ArrayList<>();
            for (Place grant : grants) {
                preparation.grant(grant).ifPresent(obstacles::add);
            }
            preparation.apply(this::note);
            return obstacles;
        }
    }

    private void note(ModeChange change) {
        changes.add(
                host.root().relativize(Path.of(change.getPath())) + " " + change.getBefore() + ">" + change.getAfter());
    }
}
