package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.ExpectedDenials;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A step that is denied a million different paths, on an instance whose heap could not hold a tenth of them. */
class FloodTest {
    private static final int CALLS = 1_000_000;
    private static final int KEPT = 10_000;

    @Test
    void tenThousandAreKeptAndTheRestCounted() {
        try (Site site = new Site();
                Instance instance = Instance.start(site, up -> up.env("SLOTGATE_JAVA_OPTS", "-Xmx256m"))) {
            Scenario scenario = new Scenario(instance, new ExpectedDenials());
            Draft flood = Calls.launch(scenario, "flood", scenario.path(""));

            // It takes two million context switches, so the usual timeout would not do on a busy machine.
            Result result = instance.client()
                    .send(flood.build())
                    .orTimeout(10, TimeUnit.MINUTES)
                    .join();

            assertResult(result).succeeded().printed("EROFS\n");
            assertThat(result.getDenials()).hasSize(100);
            assertThat(result.getDenialsDropped()).isEqualTo(CALLS - KEPT);
            Waits.await("the kept denials")
                    .untilAsserted(
                            () -> assertThat(Audit.denials(instance, flood.id()).size())
                                    .isEqualTo(KEPT));
            assertResult(scenario.launch("true").send()).succeeded();
        }
    }
}
