package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of the preparation table in which the app account differs from a slot. */
@OnSharedInstance
class AppPreparationTest {
    @Test
    void missingFolderIsCreatedForTheServiceAlone(Scenario scenario) {
        Path out = scenario.path("out");

        Result result =
                scenario.launch("touch", out.resolve("written")).write(out).send();

        assertResult(result).succeeded().ranAs("app");
        assertThat(result.getChanges()).containsExactly(new ModeChange(out.toString(), null, "0755"));
        assertThat(Tree.entry(out).mode()).isEqualTo("0755");
        assertThat(Tree.entry(out).owner().uid()).isEqualTo(Owner.SERVICE.uid());
    }

    @ParameterizedTest
    @ValueSource(strings = {"2750", "0755", "0700"})
    void serviceOwnedFolderAndItsAncestorAreLeftAsTheyAre(String mode, Scenario scenario) {
        scenario.folder("ancestor", Owner.SHARED, "0700");
        Path out = scenario.folder("ancestor/out", Owner.SHARED, mode);
        SortedMap<Path, Tree.Entry> before = scenario.site().snapshot();

        Result result = scenario.sh("touch \"$1\" && rm \"$1\"", out.resolve("written"))
                .write(out)
                .send();

        assertResult(result).succeeded().noticed().returns(List.of(), Result::getChanges);
        assertThat(scenario.site().snapshot()).isEqualTo(before);
    }
}
