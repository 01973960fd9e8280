package dev.slotgate.e2e.operations;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@OnSharedInstance
@NeedsRoot
class SlotHandoverTest {
    @Test
    void aSlotPassesOnOnlyOnceTheLastUsersFilesAreGone(Scenario scenario) throws Exception {
        Path diary = scenario.site().slotRoot().resolve("home/slot10/diary");
        giveSlot10To(scenario, "erin");
        assertResult(scenario.sh("echo private > ~/diary").user("erin").send()).succeeded();
        Draft franks = scenario.sh("ls ~").user("frank");

        giveSlot10To(scenario, "frank");

        assertResult(franks.send()).refused(Code.SLOT_NOT_CLEAN).says("erin", diary.getParent());
        assertThat(diary).hasContent("private");
        Files.delete(diary);
        assertResult(franks.send()).succeeded().ranAs("slot10").printed("");
    }

    /** The site's policy ends with its slots, so an indented line adds one. */
    private static void giveSlot10To(Scenario scenario, String user) {
        scenario.instance().usePolicy("  slot10: {user: " + user + ", uid: 61010, gid: 61010}", Site.USUAL_RULES);
    }
}
