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
    void aSlotPassesOnOnlyOnceTheLastUsersFilesAreGone(Scenario scene) throws Exception {
        Path diary = scene.site().slotRoot().resolve("home/slot10/diary");
        giveSlot10To(scene, "erin");
        assertResult(scene.sh("echo private > ~/diary").user("erin").send()).succeeded();
        Draft franks = scene.sh("ls ~").user("frank");

        giveSlot10To(scene, "frank");

        assertResult(franks.send()).refused(Code.SLOT_NOT_CLEAN).says("erin", diary.getParent());
        assertThat(diary).hasContent("private");
        Files.delete(diary);
        assertResult(franks.send()).succeeded().ranAs("slot10").printed("");
    }

    /** The site's policy ends with its slots, so an indented line adds one. */
    private static void giveSlot10To(Scenario scene, String user) {
        scene.instance().usePolicy("  slot10: {user: " + user + ", uid: 61010, gid: 61010}", Site.USUAL_RULES);
    }
}
