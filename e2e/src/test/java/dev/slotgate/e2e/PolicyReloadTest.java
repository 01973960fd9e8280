package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import org.junit.jupiter.api.Test;

/** The policy file changes under a running instance. */
@OnSharedInstance
class PolicyReloadTest {
    @Test
    void changeAppliesWithoutARestartInBothDirections(Scenario scene) {
        scene.instance().usePolicy("appAccount: refuse");
        scene.assertRefused(scene.telltale(), Code.NO_SLOT);

        scene.instance().usePolicy("appAccount: allow");
        assertResult(scene.telltale().send()).succeeded();
    }

    @Test
    void brokenPolicyRefusesRequestsWithoutUsingUpTheirIds(Scenario scene) {
        Draft launch = scene.telltale();
        breakPolicy(scene);

        Denial denial = scene.assertRefused(launch, Code.POLICY_UNAVAILABLE);
        assertThat(denial.getMessage()).contains("appAcount");
        assertResult(launch.send()).returns(true, Result::getRetryable);

        scene.instance().usePolicy(Site.USUAL_RULES);
        assertResult(launch.send()).succeeded();
    }

    @Test
    void resendUnderABrokenPolicyIsNotToldThatNothingRan(Scenario scene) {
        Draft launch = scene.telltale();
        Result first = launch.send();
        breakPolicy(scene);

        assertResult(launch.send()).succeeded().isEqualTo(first);
    }

    private static void breakPolicy(Scenario scene) {
        scene.site().writePolicy("appAcount: allow");
        Waits.await("readiness to go down")
                .until(() -> scene.instance().readiness().statusCode() == 503);
    }
}
