package dev.slotgate.e2e.lifecycle;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.ExpectedDenials;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Topic;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A host on which each owner may have one launch running and one waiting. The last test kills it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SmallHostTest {
    private static Site site;
    private static Instance instance;
    private Scenario scenario;

    @BeforeAll
    static void start() {
        site = new Site();
        instance = Instance.start(
                site,
                up -> up.env("SLOTGATE_LAUNCHER_MAX_RUNNING_PER_OWNER", 1)
                        .env("SLOTGATE_LAUNCHER_MAX_QUEUED_PER_OWNER", 1));
    }

    @BeforeEach
    void setScene() {
        instance.usePolicy(Site.USUAL_RULES);
        scenario = new Scenario(instance, new ExpectedDenials());
    }

    @AfterAll
    static void stop() {
        try (Site unused = site) {
            instance.close();
        }
    }

    @Test
    void aFullQueueIsBusyForItsOwnerAloneAndTheIdStaysUsable() {
        Gate running = new Gate(scenario, "carol", "").send().awaitStart();
        Gate waiting = queued();
        Draft extra = scenario.launch("true").user("carol");

        assertResult(extra.send()).refused(Code.BUSY).returns(true, Result::getRetryable);
        assertResult(scenario.launch("true").user("dave").send()).succeeded();
        assertResult(scenario.prepare(scenario.path("new")).user("carol").send())
                .succeeded();
        assertThat(waiting.hasStarted()).isFalse();

        assertResult(running.finish()).succeeded();
        assertResult(waiting.finish()).succeeded();
        assertResult(extra.send()).succeeded();
    }

    @Test
    void aCancelSkipsTheQueueAndTakesItsTargetOutOfIt() {
        Gate running = new Gate(scenario, "carol", "").send().awaitStart();
        Gate waiting = queued();

        assertResult(waiting.cancelAs("carol")).succeeded();

        assertResult(waiting.result()).returns(Status.CANCELLED, Result::getStatus);
        assertResult(running.finish()).succeeded();
        assertThat(waiting.hasStarted()).isFalse();
    }

    @Test
    void aLaunchThatExpiresInTheQueueIsToldSoWhileThePlaceIsStillTaken() {
        Gate running = new Gate(scenario, "carol", "").send().awaitStart();
        instance.usePolicy(Site.USUAL_RULES, "requestTtlSeconds: 2");

        assertResult(new Gate(scenario, "carol", "").send().result()).refused(Code.EXPIRED);
        assertResult(running.finish()).succeeded();
    }

    @Test
    void aLaunchThatThePolicyForbadeWhileItWaitedDoesNotRun() {
        Gate running = new Gate(scenario, "carol", "").send().awaitStart();
        Gate waiting = queued();
        instance.usePolicy("appAccount: refuse");

        assertResult(running.finish()).succeeded();

        assertResult(waiting.result()).refused(Code.POLICY_MISMATCH);
        assertThat(waiting.hasStarted()).isFalse();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aStepEndsWhenTheLauncherIsKilled() {
        Gate running = new Gate(scenario, "carol", "trap '' TERM HUP").send().awaitStart();
        assertThat(running.processes()).isNotEmpty();

        instance.process().signal("KILL");

        Waits.await("the step's end").until(() -> running.processes().isEmpty());
    }

    /** Once its decision is on the host's topic, whatever is sent next arrives after it. */
    private Gate queued() {
        Gate waiting = new Gate(scenario, "carol", "").send();
        instance.topics().await(Topic.decisions("local"), waiting.launch().id());
        assertResult(scenario.prepare(waiting.folder()).user("carol").send()).succeeded();
        return waiting;
    }

    @NeedsRoot
    @Test
    void hostWhoseNameDoesNotResolveStartsQuietly() {
        String offline = "ip link set lo up; hostname nameless; exec \"$@\"";
        try (Site alone = new Site();
                Child up = Checkout.slotgate(alone.home(), "up", "--policy", alone.policyFile())
                        .under("unshare", "--net", "--uts", "sh", "-ec", offline, "sh")
                        .start()) {
            up.awaitOutput(Pattern.compile("slotgate ready"));

            assertThat(up.log()).doesNotContain("Exception", "ERROR", "WARN");
        }
    }
}
