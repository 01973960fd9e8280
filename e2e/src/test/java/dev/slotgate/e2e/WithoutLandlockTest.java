package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.ExpectedDenials;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Code;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A whole instance on what looks to it like a kernel without Landlock. */
class WithoutLandlockTest {
    @Test
    void instanceIsNotReadyAndRunsNothing() {
        try (Site site = new Site()) {
            Path failSyscall = site.root().resolve("fail-syscall");
            Command.of("gcc", "-o", failSyscall, Checkout.ROOT.resolve("libs/sandbox/src/test/c/fail-syscall.c"))
                    .run()
                    .orFail();

            try (Instance instance =
                    Instance.start(site, up -> up.under(failSyscall, "landlock_create_ruleset", "ENOSYS"))) {
                Scenario scenario = new Scenario(instance, new ExpectedDenials());

                HttpResponse<String> readiness = instance.readiness();
                assertThat(readiness.statusCode()).isEqualTo(503);
                assertThat(readiness.body()).containsIgnoringCase("landlock");

                Denial denial = scenario.assertRefused(scenario.telltale(), Code.SANDBOX_UNAVAILABLE);
                assertThat(denial.getMessage()).containsIgnoringCase("landlock");
                scenario.audit().awaitIn(instance);
            }
        }
    }
}
