package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The preparation table's column for a slot. */
@NeedsRoot
@OnSharedInstance
class SlotPreparationTest {
    private static final Owner IN_SLOTS_GROUP = Owner.SERVICE.inGroup(Owner.SLOT08.gid());

    @Test
    void missingSharedFolderIsCreatedInTheSharedGroup(Scenario scenario) {
        Path out = scenario.path("new/out");

        Result result = writeAsAlice(scenario, out);

        assertThat(Tree.entry(out.getParent())).isEqualTo(new Tree.Entry(Owner.SHARED, "2750"));
        assertThat(Tree.entry(out)).isEqualTo(new Tree.Entry(Owner.SHARED, "2770"));
        assertThat(result.getChanges())
                .containsExactly(change(out.getParent(), null, "2750"), change(out, null, "2770"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"workspace/_users/alice", "slots/state/slot08"})
    void missingFolderInTheSlotsOwnAreaIsCreatedInItsGroup(String area, Scenario scenario) {
        Path out = scenario.site().root().resolve(area).resolve(scenario.relative("out"));

        writeAsAlice(scenario, out);

        assertThat(Tree.entry(out.getParent())).isEqualTo(new Tree.Entry(IN_SLOTS_GROUP, "2750"));
        assertThat(Tree.entry(out)).isEqualTo(new Tree.Entry(IN_SLOTS_GROUP, "2770"));
    }

    @ParameterizedTest
    @CsvSource({"2750, 2770", "0755, 2770", "0700, 2770", "0777, 2770", "1755, 3770"})
    void serviceOwnedFolderOpensToItsGroupAndClosesToOthers(String before, String after, Scenario scenario) {
        Path out = scenario.folder("out", Owner.SHARED, before);

        Result result = writeAsAlice(scenario, out);

        assertThat(Tree.entry(out)).isEqualTo(new Tree.Entry(Owner.SHARED, after));
        assertThat(result.getChanges()).containsExactly(change(out, before, after));
    }

    @Test
    void folderThatHoldsRootsFileBecomesStickySoTheSlotCannotRemoveIt(Scenario scenario) {
        Path out = scenario.folder("out");
        Path roots = Tree.file(out.resolve("pinned"), Owner.ROOT, "0644", "root's");

        Result result =
                scenario.launch("rm", "-f", roots).user("alice").write(out).send();

        assertResult(result).failed(Code.EXIT_NONZERO);
        assertThat(Tree.entry(out).mode()).isEqualTo("3770");
        assertThat(Tree.entry(roots)).isEqualTo(new Tree.Entry(Owner.ROOT, "0644"));
    }

    @ParameterizedTest
    @CsvSource({"0700, 0710", "0750, 0750", "0711, 0711"})
    void ancestorGainsPassageOnlyWhereTheSlotLacksIt(String before, String after, Scenario scenario) {
        Path ancestor = scenario.folder("ancestor", Owner.SHARED, before);

        writeAsAlice(scenario, scenario.folder("ancestor/out"));

        assertThat(Tree.entry(ancestor)).isEqualTo(new Tree.Entry(Owner.SHARED, after));
    }

    @Test
    void folderInAGroupThatTheSlotLacksIsRefusedBeforeAnyOtherGrantChanges(Scenario scenario) {
        Path repairable = scenario.folder("repairable");
        Path foreign = scenario.folder("wrong-group", Owner.SERVICE.inGroup(Owner.SLOT09.gid()), "2750");

        Denial denial = scenario.assertRefused(
                scenario.telltale().user("alice").write(repairable, scenario.relative("wrong-group")),
                Code.PREPARE_FAILED);

        assertThat(denial.getStage()).isEqualTo(Stage.HOST);
        assertThat(denial.getMessage()).contains("61000", "61009", "2750");
        assertThat(denial.getPath()).isEqualTo(scenario.relative("wrong-group"));
        assertThat(denial.getResolvedPath()).isEqualTo(foreign.toString());
    }

    @Test
    void outputFolderThatTheSlotCannotWriteIsRefused(Scenario scenario) {
        Path out = scenario.folder("out", Owner.ROOT, "0755");

        Denial denial = scenario.assertRefused(scenario.telltale().user("alice").outputs(out), Code.PREPARE_FAILED);

        assertThat(denial.getResolvedPath()).isEqualTo(out.toString());
    }

    @Test
    void slotsOwnFolderIsUsedAsItIs(Scenario scenario) {
        Path out = scenario.folder("out", Owner.SLOT08, "0700");

        assertThat(writeAsAlice(scenario, out).getChanges()).isEmpty();
        assertThat(Tree.entry(out)).isEqualTo(new Tree.Entry(Owner.SLOT08, "0700"));
    }

    @Test
    void onlyTheWriteGrantItselfChanges(Scenario scenario) {
        Path out = scenario.folder("out");
        Path child = scenario.folder("out/child", Owner.SHARED, "0700");
        Path blocked = scenario.folder("out/blocked", Owner.SHARED, "0700");
        Path readOnly = scenario.folder("out/read-only");
        Path input = scenario.folder("input", Owner.SHARED, "0700");
        SortedMap<Path, Tree.Entry> expected = scenario.site().snapshot();
        expected.put(out, new Tree.Entry(Owner.SHARED, "2770"));

        Result result = scenario.launch("true")
                .user("alice")
                .write(out)
                .read(input)
                .blocked(blocked)
                .readOnly(readOnly)
                .send();

        assertResult(result).succeeded();
        assertThat(scenario.site().snapshot()).containsKey(child).isEqualTo(expected);
    }

    @Test
    void prepareRequestRepairsOnceAndThenFindsNothingToDo(Scenario scenario) {
        Path out = scenario.folder("out");

        Result first = scenario.prepare(out).user("alice").send();
        Result second = scenario.prepare(out).user("alice").send();

        assertResult(first).succeeded().returns(List.of(change(out, "2750", "2770")), Result::getChanges);
        assertResult(second).succeeded().returns(List.of(), Result::getChanges);
        assertThat(Tree.entry(out).mode()).isEqualTo("2770");
    }

    private static Result writeAsAlice(Scenario scenario, Path folder) {
        Path file = folder.resolve("written");
        Result result =
                scenario.launch("touch", file).user("alice").write(folder).send();
        assertResult(result).succeeded().noticed();
        assertThat(Tree.entry(file).owner().uid()).isEqualTo(Owner.SLOT08.uid());
        return result;
    }

    private static ModeChange change(Path path, String before, String after) {
        return new ModeChange(path.toString(), before, after);
    }
}
