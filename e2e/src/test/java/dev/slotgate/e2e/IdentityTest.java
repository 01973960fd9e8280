package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.ResultAssert;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;

/** The identity table, row by row. Who ran is read from the owner of a file that the step made. */
@OnSharedInstance
class IdentityTest {
    private static final String ROWS_FOR_THE_APP_ACCOUNT = """
            # user | slot | account | script in | cwd in
            carol  |      |         |           | carol's tree
                   |      |         |           | a shared folder
                   |      |         | slot08x   | a shared folder
                   |      | app     |           | alice's tree
            """;

    @NeedsRoot
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            # user | slot   | account | script in | cwd in
            alice  | slot08 |         |           | alice's tree
            alice  |        |         |           | a shared folder
                   | slot08 |         |           | a shared folder
                   |        |         | slot08    | a shared folder
                   |        |         | slot08    | alice's tree
            """)
    void witnessesThatAgreeRunAsTheSlot(ArgumentsAccessor row, Scenario scenario) {
        assertRunsAs(scenario, Witnesses.of(row), "slot08", Owner.SLOT08).noticed();
    }

    @NeedsRoot
    @Test
    void workingFolderAloneFallsBackToTheSlotAndSaysSo(Scenario scenario) {
        assertRunsAs(scenario, new Witnesses(null, null, null, null, "alice's tree"), "slot08", Owner.SLOT08)
                .noticed(NoticeCode.SLOT_FALLBACK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            # user | slot | account | script in | cwd in
                   |      |         | slot08    | bob's tree
                   |      |         | slot08    | carol's tree
                   |      |         | slot08    | state/slot09
                   |      |         | slot08    | run/slot09
            alice  |      |         |           | bob's tree
            carol  |      |         |           | bob's tree
            alice  |      |         | slot09    |
                   |      | app     | slot08    |
            """)
    void witnessesThatDisagreeRunNothingAndTheDenialNamesThePath(ArgumentsAccessor row, Scenario scenario) {
        Witnesses witnesses = Witnesses.of(row);

        Denial denial = scenario.assertRefused(witnesses.launch(scenario), Code.SLOT_EXPLICIT_MISMATCH);

        String written = witnesses.cwdIn() == null ? witnesses.script(scenario).toString() : witnesses.cwd(scenario);
        assertThat(denial.getStage()).isEqualTo(Stage.ADMISSION);
        assertThat(denial.getPath()).isEqualTo(written);
        assertThat(denial.getResolvedPath())
                .isEqualTo(scenario.site().workspace().resolve(written).toString());
    }

    @ParameterizedTest
    @CsvSource({"alice, slot09", "carol, slot09", "alice, root"})
    void slotThatTheUserDoesNotHoldRunsNothing(String user, String slot, Scenario scenario) {
        Denial denial = scenario.assertRefused(scenario.telltale().user(user).slot(slot), Code.LAUNCH_BLOCKED);

        assertThat(denial.getMessage()).contains(slot);
        assertThat(denial.getUser()).isEqualTo(user);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = ROWS_FOR_THE_APP_ACCOUNT)
    void requestWithNoSlotRunsAsTheAppAccount(ArgumentsAccessor row, Scenario scenario) {
        assertRunsAs(scenario, Witnesses.of(row), "app", Owner.SERVICE).noticed();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = ROWS_FOR_THE_APP_ACCOUNT)
    void requestWithNoSlotRunsNothingWhereTheAppAccountIsRefused(ArgumentsAccessor row, Scenario scenario) {
        scenario.instance().usePolicy("appAccount: refuse");

        scenario.assertRefused(Witnesses.of(row).launch(scenario), Code.NO_SLOT);
    }

    @Test
    void userOutsideTheCanaryRunsAsTheAppAccountAndIsTold(Scenario scenario) {
        scenario.instance().usePolicy("appAccount: allow", "canary: [bob]");

        assertRunsAs(scenario, new Witnesses("alice", "slot08", null, null, "alice's tree"), "app", Owner.SERVICE)
                .noticed(NoticeCode.OUTSIDE_CANARY);
    }

    @Test
    void userOutsideTheCanaryRunsNothingWhereTheAppAccountIsRefused(Scenario scenario) {
        scenario.instance().usePolicy("appAccount: refuse", "canary: [bob]");

        scenario.assertRefused(
                new Witnesses("alice", "slot08", null, null, "alice's tree").launch(scenario), Code.NO_SLOT);
    }

    @NeedsRoot
    @Test
    void slotsScriptRunsAsTheSlotEvenOutsideTheCanary(Scenario scenario) {
        scenario.instance().usePolicy("appAccount: allow", "canary: [bob]");

        assertRunsAs(scenario, new Witnesses("alice", null, null, "slot08", null), "slot08", Owner.SLOT08);
    }

    @NeedsRoot
    @Test
    void userInsideTheCanaryRunsAsTheSlot(Scenario scenario) {
        scenario.instance().usePolicy("appAccount: refuse", "canary: [bob]");

        assertRunsAs(scenario, new Witnesses("bob", null, null, null, null), "slot09", Owner.SLOT09);
    }

    @NeedsRoot
    @Test
    void slotRunsAScriptFromItsRunFolderWithItsOwnGroups(Scenario scenario) {
        Path script = scenario.site().slotRoot().resolve("run/slot08/" + scenario.name());
        Tree.file(script, Owner.SHARED, "0644", "echo $(id -un) $(id -u) $(id -G)");

        assertResult(scenario.launch("sh", script).send()).succeeded().printed("slot08 61008 61008 61001\n");
    }

    private static ResultAssert assertRunsAs(Scenario scenario, Witnesses witnesses, String account, Owner owner) {
        ResultAssert result =
                assertResult(witnesses.launch(scenario).send()).succeeded().ranAs(account);
        assertThat(Tree.entry(scenario.path("telltale/ran")).owner().uid()).isEqualTo(owner.uid());
        return result;
    }

    private record Witnesses(String user, String slot, String account, String scriptIn, String cwdIn) {
        static Witnesses of(ArgumentsAccessor row) {
            return new Witnesses(
                    row.getString(0), row.getString(1), row.getString(2), row.getString(3), row.getString(4));
        }

        /** The script is only mentioned, so the step would leave its file whichever account it ran as. */
        Draft launch(Scenario scenario) {
            Draft launch = scenario.telltale().user(user).slot(slot).with(request -> request.setAccount(account));
            if (scriptIn != null) {
                launch.arguments(script(scenario));
            }
            return cwdIn == null ? launch : launch.cwd(cwd(scenario));
        }

        Path script(Scenario scenario) {
            return scenario.site().slotRoot().resolve("run").resolve(scriptIn).resolve("step.sh");
        }

        String cwd(Scenario scenario) {
            if (cwdIn.equals("a shared folder")) {
                return scenario.name();
            }
            return cwdIn.endsWith("'s tree")
                    ? "_users/" + cwdIn.replace("'s tree", "")
                    : scenario.site().slotRoot().resolve(cwdIn).toString();
        }
    }
}
