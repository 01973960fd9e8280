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
    void changeAppliesWithoutARestartInBothDirections(Scenario scenario) {
        scenario.instance().usePolicy("appAccount: refuse");
        scenario.assertRefused(scenario.telltale(), Code.NO_SLOT);

        scenario.instance().usePolicy("appAccount: allow");
        assertResult(scenario.telltale().send()).succeeded();
    }

    @Test
    void brokenPolicyRefusesRequestsWithoutUsingUpTheirIds(Scenario scenario) {
        Draft launch = scenario.telltale();
        breakPolicy(scenario);

        Denial denial = scenario.assertRefused(launch, Code.POLICY_UNAVAILABLE);
        assertThat(denial.getMessage()).contains("appAcount");
        assertResult(launch.send()).returns(true, Result::getRetryable);

        scenario.instance().usePolicy(Site.USUAL_RULES);
        assertResult(launch.send()).succeeded();
    }

    @Test
    void resendUnderABrokenPolicyIsNotToldThatNothingRan(Scenario scenario) {
        Draft launch = scenario.telltale();
        Result first = launch.send();
        breakPolicy(scenario);

        assertResult(launch.send()).succeeded().isEqualTo(first);
    }

    private static void breakPolicy(Scenario scenario) {
        scenario.site().writePolicy("appAcount: allow");
        Waits.await("readiness to go down")
                .until(() -> scenario.instance().readiness().statusCode() == 503);
    }
}
