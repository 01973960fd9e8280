package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.ExpectedDenials;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Beneath the step's private /tmp all is readable, so of a workspace there only the grants can be shown. */
class WorkspaceUnderTmpTest {
    @Test
    void whatIsNotGrantedIsAPrivateMountThatAGrantCures() {
        try (Site site = new Site(Tree.temporaryIn(Path.of("/tmp")));
                Instance instance = Instance.start(site)) {
            Scenario scenario = new Scenario(instance, new ExpectedDenials());
            Path in = scenario.folder("in");
            Path ungranted = scenario.file("f", "x");

            Result result = Calls.launch(scenario, "write", "/tmp/own", "openat", scenario.path("missing"))
                    .arguments("openat", ungranted, "write", in.resolve("new"), "openat", site.policyFile())
                    .read(in)
                    .send();

            assertResult(result).printed("0\nENOENT\nENOENT\nEROFS\nENOENT\n");
            assertThat(result.getDenials())
                    .extracting(Denial::getCode, Denial::getResolvedPath)
                    .containsExactly(
                            tuple("PRIVATE_MOUNT", ungranted.toString()),
                            tuple("NO_GRANT", in + "/new"),
                            tuple("PRIVATE_MOUNT", site.policyFile().toString()));
            assertResult(Fix.follow(result.getDenials().get(0), scenario.launch("cat", ungranted))
                            .send())
                    .printed("x");
        }
    }
}
