package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import java.nio.file.Path;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of the preparation table that are the same for both kinds of account, and the rules on paths. */
@OnSharedInstance
@ParameterizedClass(name = "for {0}")
@ValueSource(strings = {"alice", "carol"})
class GrantsTest {
    /** Alice runs as her slot, and carol as the app account. */
    @Parameter
    String user;

    @BeforeEach
    void slotsNeedRoot() {
        assumeTrue(Owner.isRoot() || user.equals("carol"), NeedsRoot.REASON);
    }

    @NeedsRoot
    @ParameterizedTest
    @ValueSource(ints = {0, 61500})
    void anotherAccountsFolderIsLeftAsItIs(int id, Scenario scenario) {
        Path folder = scenario.folder("theirs", new Owner(id, id), "0755");

        assertUnchangedAndNotWritable(scenario, folder, folder.resolve("written"));
    }

    @Test
    void fileIsLeftAsItIs(Scenario scenario) {
        Path file = Tree.file(scenario.path("notes"), Owner.SHARED, "0440", "kept");

        assertUnchangedAndNotWritable(scenario, file, file);
    }

    @Test
    void folderInAHostRootIsLeftAsItIs(Scenario scenario) {
        Path folder = Tree.folder(scenario.site().hostRoot().resolve(scenario.name()), Owner.SHARED, "0550");

        assertUnchangedAndNotWritable(scenario, folder, folder.resolve("written"));
    }

    @Test
    void missingFolderInAHostRootIsNotCreated(Scenario scenario) {
        Path folder = scenario.site().hostRoot().resolve(scenario.name());

        Result result = scenario.launch("true").user(user).write(folder).send();

        assertResult(result).succeeded().noticed(NoticeCode.GRANT_NOT_WRITABLE, NoticeCode.GRANT_MISSING);
        assertThat(folder).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "write, link",
        "write, link/child",
        "write, link/missing",
        "read, link",
        "read, link/child",
        "cwd, link",
        "cwd, link/child",
        "blocked, link/child",
        "readOnly, link/child",
        "outputDir, link"
    })
    void linkAnywhereInAPathIsRefusedWithBothSpellings(String field, String path, Scenario scenario) {
        Tree.link(scenario.path("link"), scenario.folder("real"));
        scenario.folder("real/child");
        String written = scenario.relative(path);
        Draft launch = scenario.telltale().user(user);
        switch (field) {
            case "write" -> launch.write(written);
            case "read" -> launch.read(written);
            case "cwd" -> launch.cwd(written);
            case "blocked" -> launch.blocked(written);
            case "readOnly" -> launch.readOnly(written);
            default -> launch.outputs(written);
        }

        Denial denial = scenario.assertRefused(launch, Code.PATH_IS_LINK);

        assertThat(denial.getPath()).isEqualTo(written);
        assertThat(denial.getResolvedPath())
                .isEqualTo(scenario.path(path.replace("link", "real")).toString());
    }

    @ParameterizedTest
    @CsvSource({
        "../outside, PATH_OUTSIDE_ROOTS",
        "_users/bob/notes, GRANT_FOREIGN",
        "../slots/state/slot09, GRANT_FOREIGN",
        "., GRANT_TOO_WIDE",
        "_users, GRANT_TOO_WIDE",
        "../slots/home, GRANT_TOO_WIDE"
    })
    void grantBeyondTheOwnersReachIsRefusedWithBothSpellings(String path, Code code, Scenario scenario) {
        Denial denial = scenario.assertRefused(scenario.telltale().user(user).write(path), code);

        assertThat(denial.getPath()).isEqualTo(path);
        assertThat(denial.getResolvedPath())
                .isEqualTo(scenario.site().workspace().resolve(path).normalize().toString());
    }

    @Test
    void missingBlockedPathInsideAWriteGrantIsRefused(Scenario scenario) {
        Path out = scenario.folder("out");

        Denial denial = scenario.assertRefused(
                scenario.telltale().user(user).write(out).blocked(out.resolve("missing")), Code.BLOCK_UNENFORCEABLE);

        assertThat(denial.getResolvedPath()).isEqualTo(out.resolve("missing").toString());
    }

    @Test
    void missingReadGrantIsSkippedWithANotice(Scenario scenario) {
        Result result = scenario.launch("true")
                .user(user)
                .read(scenario.path("missing"))
                .send();

        assertResult(result).succeeded().noticed(NoticeCode.GRANT_MISSING);
        assertThat(scenario.path("missing")).doesNotExist();
    }

    private void assertUnchangedAndNotWritable(Scenario scenario, Path grant, Path file) {
        SortedMap<Path, Tree.Entry> before = scenario.site().snapshot();

        Result result = scenario.sh("echo ran; echo more >> \"$1\"", file)
                .user(user)
                .write(grant)
                .send();

        assertResult(result)
                .failed(Code.EXIT_NONZERO)
                .printed("ran\n")
                .complained("Permission denied")
                .noticed(NoticeCode.GRANT_NOT_WRITABLE);
        assertThat(scenario.site().snapshot()).isEqualTo(before);
    }
}
