package dev.slotgate.e2e.lifecycle;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import org.junit.jupiter.api.Test;

@OnSharedInstance
class CancelTest {
    private static final String DEAF_DAEMON = "setsid sh -c 'trap \"\" TERM; while sleep 1; do :; done' sh \"$1\" &";

    @Test
    void aStepHearsTermFirstAndItsLastWordsAreKept(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "trap 'echo tidied; exit 3' TERM; echo working")
                .send()
                .awaitStart();

        assertResult(step.cancelAs("carol")).succeeded();

        assertResult(step.result())
                .returns(Status.CANCELLED, Result::getStatus)
                .printed("working\ntidied\n")
                .exited(3);
    }

    @Test
    void whatIgnoresTermIsKilledAndNothingSurvives(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "trap '' TERM; " + DEAF_DAEMON)
                .send()
                .awaitStart();
        assertThat(step.processes()).isNotEmpty();

        step.cancelAs("carol");

        assertResult(step.result()).returns(Status.CANCELLED, Result::getStatus).exited(137);
        assertThat(step.processes()).isEmpty();
    }

    @Test
    void aTimeoutLeavesNoSurvivor(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", DEAF_DAEMON + " echo working");
        step.launch().with(fields -> fields.setTimeoutSeconds(1L));

        assertResult(step.send().result())
                .returns(Status.TIMED_OUT, Result::getStatus)
                .printed("working\n");
        assertThat(step.processes()).isEmpty();
    }

    @Test
    void anotherOwnerCannotCancelAndNobodyCanOnceItHasFinished(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "").send().awaitStart();

        assertResult(step.cancelAs("dave")).refused(Code.UNKNOWN_TARGET);
        assertResult(step.finish()).succeeded();
        assertResult(step.cancelAs("carol")).refused(Code.UNKNOWN_TARGET);
    }

    @Test
    void aCancelThatOvertakesItsLaunchStillStopsIt(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "");

        assertResult(step.cancelAs("carol")).succeeded();

        assertResult(step.send().result()).returns(Status.CANCELLED, Result::getStatus);
        assertThat(step.hasStarted()).isFalse();
    }

    @Test
    void anotherOwnerCannotCancelALaunchAheadOfIt(Scenario scenario) {
        Gate step = new Gate(scenario, "carol", "");

        step.cancelAs("dave");

        assertResult(step.send().finish()).succeeded();
    }
}
