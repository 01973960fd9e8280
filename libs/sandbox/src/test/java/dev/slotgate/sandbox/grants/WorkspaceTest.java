package dev.slotgate.sandbox.grants;

import static dev.slotgate.sandbox.grants.Host.SERVICE;
import static dev.slotgate.sandbox.grants.Host.SHARED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
    private final List<ModeChange> changes = new ArrayList<>();
    private Host host;

    @BeforeEach
    void makeHost(@TempDir Path root) throws Exception {
        host = Host.withSlots(root);
    }

    @AfterEach
    void nothingStaysOpen() throws Exception {
        if (host != null) {
            assertThat(host.openDescriptors()).isEmpty();
        }
    }

    @Test
    void grantBehindAClosedFolderOfAHostRootIsSkipped() throws Exception {
        host.folder("tools", 0, 0, 0755);
        host.folder("tools/open", 0, 0, 0755);
        host.folder("tools/closed", 0, 0, 0700);
        host.folder("tools/closed/in", 0, 0, 0755);
        host.folder("tools/closed/out", 0, 0, 0777);

        try (OpenGrants grants = open(alice().setRead(List.of(host.path("tools/closed/in"), host.path("tools/open")))
                .setWrite(List.of(host.path("tools/closed/out"))))) {
            assertThat(names(grants.read())).containsExactly("lib/slots/run/slot08", "tools/open");
            assertThat(names(grants.write())).containsExactly("lib/slots/home/slot08");
            assertThat(grants.notices())
                    .filteredOn(notice -> notice.getCode().equals("GRANT_UNREACHABLE"))
                    .hasSize(2)
                    .allMatch(notice -> notice.getMessage().contains("tools/closed is 0:0 0700"));
        }
    }

    @Test
    void blockedHomeAsTheDefaultCwdIsRefusedBeforeAnyChange() throws Exception {
        open(alice()).close();
        Map<String, String> before = host.snapshot();
        Request.Builder request =
                alice().setWrite(List.of("new")).setBlocked(List.of(host.path("lib/slots/home/slot08")));

        RefusedException refused = catchThrowableOfType(RefusedException.class, () -> open(request));

        assertThat(refused.refusal().code()).isEqualTo(Code.CWD_UNAVAILABLE);
        assertThat(host.snapshot()).isEqualTo(before);
    }

    @Test
    void firstLaunchLaysOutTheHostWithoutReportingIt() throws Exception {
        try (OpenGrants grants = open(alice().setCwd("_users/alice"))) {
            assertThat(names(grants.visible())).containsExactly("ws", "ws/_users/alice");
            assertThat(names(grants.read())).containsExactly("lib/slots/run/slot08");
            assertThat(names(grants.write())).containsExactly("lib/slots/home/slot08");
            assertThat(grants.home().orElseThrow()).hasToString(host.path("lib/slots/home/slot08"));
            assertThat(grants.hidden())
                    .map(String::valueOf)
                    .containsExactly(host.path("ws/_users"), host.path("secrets"), "/run/slotgate/scopes");
            assertThat(grants.notices()).isEmpty();
        }
        assertThat(changes).isEmpty();
        assertThat(host.snapshot())
                .containsAllEntriesOf(Map.of(
                        "ws", "61000:61000 0755",
                        "ws/_users", "61000:61000 0711",
                        "ws/_users/alice", "61000:61008 2770",
                        "lib", "0:0 0755",
                        "lib/slots", "61000:61000 0711",
                        "lib/slots/run", "61000:61000 0711",
                        "lib/slots/run/slot08", "61000:61008 2770",
                        "lib/slots/state/slot08", "61000:61008 2770",
                        "lib/slots/home/slot08", "61000:61008 2770"));
    }

    @Test
    void layoutFolderIsReportedWhenAGrantNamesIt() throws Exception {
        open(alice().setWrite(List.of("_users/alice"))).close();

        assertThat(changes).containsExactly(new ModeChange(host.path("ws/_users/alice"), null, "2770"));
    }

    @Test
    void treeMadeForTheAppAccountServesTheSlotLater() throws Exception {
        try (OpenGrants app = open(alice().setAccount("app").setOutputDir("_users/alice/out"))) {
            assertThat(app.home()).isEmpty();
            assertThat(names(app.write())).containsExactly("ws/_users/alice/out");
        }
        open(alice().setOutputDir("_users/alice/out")).close();

        assertThat(changes).extracting(ModeChange::getAfter).containsExactly("0755", "2770");
    }

    @Test
    void linkInAnyFieldIsRefused() throws Exception {
        Files.createSymbolicLink(workspace().resolve("link"), host.folder("ws/real", SERVICE, SHARED, 02750));
        List<String> link = List.of("./link/x");

        for (Request.Builder request : List.of(
                alice().setRead(link),
                alice().setWrite(link),
                alice().setBlocked(link),
                alice().setReadOnly(link),
                alice().setCwd("./link/x"))) {
            assertThat(refusedUnchanged(request.setOutputDir("new")))
                    .extracting(Refusal::code, Refusal::path, Refusal::resolvedPath)
                    .containsExactly(Code.PATH_IS_LINK, "./link/x", host.path("ws/real/x"));
        }
    }

    @Test
    void cwdMustBeEnterableOncePrepared() throws Exception {
        workspace();
        host.folder("ws/closed", SERVICE, SHARED, 0700);
        host.file("ws/file", SERVICE, SHARED, 0777);

        for (String cwd : List.of("missing", "closed", "file", "new/deeper")) {
            assertThat(refusedUnchanged(alice().setCwd(cwd).setWrite(List.of("new")))
                            .code())
                    .isEqualTo(Code.CWD_UNAVAILABLE);
        }
        for (String cwd : List.of("missing", "closed")) {
            try (OpenGrants grants = open(alice().setCwd(cwd).setWrite(List.of(cwd + "/out")))) {
                assertThat(grants.cwd().path()).hasToString(host.path("ws/" + cwd));
            }
        }
    }

    @Test
    void unusableOutputDirIsRefusedWhereAnotherGrantGetsANotice() throws Exception {
        workspace();
        host.folder("ws/roots", 0, 0, 0755);
        host.folder("ws/closed", 0, 0, 0700);
        host.file("ws/file", SERVICE, SHARED, 0660);

        Map.of("roots", "ws/roots", "closed/out", "ws/closed", "file", "ws/file")
                .forEach((outputDir, obstacle) -> {
                    Refusal refusal = catchThrowableOfType(
                                    RefusedException.class,
                                    () -> open(alice().setWrite(List.of("new")).setOutputDir(outputDir)))
                            .refusal();
                    assertThat(refusal.code()).isEqualTo(Code.PREPARE_FAILED);
                    assertThat(refusal.blockedAt().getPath()).isEqualTo(host.path(obstacle));
                });
        assertThat(host.snapshot()).doesNotContainKeys("ws/new", "ws/_users");
        try (OpenGrants grants = open(alice().setWrite(List.of("roots")))) {
            assertThat(grants.notices()).extracting(Notice::getCode).containsExactly("GRANT_NOT_WRITABLE");
            assertThat(names(grants.write())).contains("ws/roots");
        }
    }

    @Test
    void restrictionThatTheStepCouldCreateIsRefused() throws Exception {
        List<String> missing = List.of("out/.git");

        assertThat(refusedUnchanged(alice().setOutputDir("out").setBlocked(missing))
                        .code())
                .isEqualTo(Code.BLOCK_UNENFORCEABLE);
        assertThat(refusedUnchanged(alice().setOutputDir("out").setReadOnly(missing))
                        .code())
                .isEqualTo(Code.BLOCK_UNENFORCEABLE);
    }

    @Test
    void whatIsMissingElsewhereIsSkippedWithANotice() throws Exception {
        try (OpenGrants grants = open(alice().setRead(List.of("gone", "made"))
                .setBlocked(List.of("absent"))
                .setOutputDir("made/out"))) {
            assertThat(grants.notices()).extracting(Notice::getCode).containsExactly("GRANT_MISSING", "BLOCK_MISSING");
            assertThat(grants.enforced())
                    .extracting(grant -> grant.getAccess() + " " + host.root().relativize(Path.of(grant.getPath())))
                    .containsExactly(
                            "read lib/slots/run/slot08",
                            "read ws/made",
                            "write lib/slots/home/slot08",
                            "write ws/made/out");
        }
    }

    @Test
    void restrictionOutranksAGrantInsideItAndIsNeverRepaired() throws Exception {
        workspace();
        host.folder("ws/docs", SERVICE, SHARED, 02750);
        host.folder("ws/keys", SERVICE, SHARED, 0700);

        try (OpenGrants grants = open(alice().setWrite(List.of("docs", "keys/new"))
                .setBlocked(List.of("keys"))
                .setReadOnly(List.of("docs")))) {
            assertThat(names(grants.write())).containsExactly("lib/slots/home/slot08");
            assertThat(names(grants.read())).contains("ws/docs");
            assertThat(grants.notices()).extracting(Notice::getCode).contains("GRANT_NOT_WRITABLE", "GRANT_BLOCKED");
        }
        assertThat(changes).isEmpty();
    }

    @Test
    void explainingChangesNothing() throws Exception {
        workspace();
        host.folder("ws/old", SERVICE, SHARED, 02750);
        Map<String, String> before = host.snapshot();
        Request.Builder request = alice().setWrite(List.of("old")).setOutputDir("new");

        try (OpenGrants grants = new Workspace().openUnchanged(host.approve(request), host.policy())) {
            assertThat(names(grants.write())).containsExactly("ws/old");
            assertThat(grants.notices()).isEmpty();
            assertThat(grants.pending())
                    .extractingByKeys(
                            host.policy().workspace().resolve("old"),
                            host.policy().workspace().resolve("new"))
                    .containsOnly(new Ownership(SERVICE, SHARED, 02770));
        }
        assertThat(host.snapshot()).isEqualTo(before);
    }

    private Path workspace() throws Exception {
        return host.folder("ws", SERVICE, SERVICE, 0755);
    }

    private static Request.Builder alice() {
        return Host.launch().setUser("alice");
    }

    private OpenGrants open(Request.Builder request) throws RefusedException {
        return new Workspace().open(host.approve(request), host.policy(), changes::add);
    }

    private Refusal refusedUnchanged(Request.Builder request) throws Exception {
        Map<String, String> before = host.snapshot();
        Refusal refusal = catchThrowableOfType(RefusedException.class, () -> open(request))
                .refusal();
        assertThat(host.snapshot()).isEqualTo(before);
        return refusal;
    }

    private List<String> names(List<CheckedPath> paths) {
        return paths.stream()
                .map(path ->
                        host.root().relativize(Path.of(path.path().toString())).toString())
                .toList();
    }
}
