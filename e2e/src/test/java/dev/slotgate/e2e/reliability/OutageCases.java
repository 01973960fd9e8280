package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static dev.slotgate.e2e.reliability.ReliabilityTest.SPARE;
import static dev.slotgate.e2e.reliability.ReliabilityTest.WEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** A service that is stopped or started twice, a broker that is away, and a disk that is full. */
abstract class OutageCases {
    private final Fleet fleet = ReliabilityTest.fleet;

    @Test
    void sigtermLetsAStepDrainAndThenInterruptsWhatIsLeft() {
        Node launcher = fleet.launcher(WEST);
        Step brief = Step.held(fleet, WEST);
        Step endless = Step.held(fleet, WEST);
        CompletableFuture<Result> drained = brief.begin();
        CompletableFuture<Result> cut = endless.begin();

        launcher.process().signal("TERM");
        launcher.process().await("the drain", () -> launcher.process().log().contains("Draining running=2"));
        brief.release();

        assertResult(drained.join()).succeeded();
        assertResult(cut.join()).returns(Status.INTERRUPTED, Result::getStatus);
        launcher.process().awaitExit();
        launcher.start().awaitReady();
        assertThat(endless.send()).isEqualTo(cut.join());
        assertThat(endless.lines()).isEqualTo(Step.CUT_SHORT);
    }

    @Test
    void aStepThatEndsWhileTheBrokerIsAwayLosesNothing() {
        Step step = Step.held(fleet, EAST);
        Node launcher = fleet.launcher(EAST);
        CompletableFuture<Result> result = step.begin();

        fleet.broker().kill();
        try {
            step.release();
            launcher.process()
                    .await(
                            "the stored result",
                            () -> launcher.log()
                                    .contains("Request finished request="
                                            + step.launch().id()));
            assertThat(launcher.get("/q/metrics").body()).containsPattern("slotgate_outbox_records\\S* [1-9]");
            for (Node service : List.of(launcher, fleet.admission("one"))) {
                assertThat(Http.isReady(service.address()))
                        .as("the readiness of %s", service)
                        .isFalse();
                assertThat(service.get("/q/health/live").statusCode()).isEqualTo(200);
            }
        } finally {
            fleet.broker().start().awaitReady();
        }

        fleet.services().forEach(Node::awaitReady);
        assertResult(result.join()).succeeded();
        assertThat(step.lines()).isEqualTo(Step.RAN_ONCE);
        Store.awaitDenial(fleet, step.launch().id(), Code.NO_GRANT);
    }

    @Test
    @EnabledIf(value = "dev.slotgate.e2e.harness.Owner#isRoot", disabledReason = "only root can mount the small disk")
    void aFullDiskHoldsWorkBackUntilThereIsRoom() throws IOException {
        Node launcher = fleet.launcher(SPARE);
        Path filler =
                Path.of("/proc/" + launcher.process().pid() + "/root" + fleet.stateOf(launcher.toString()), "filler");
        Step running = Step.held(fleet, SPARE);
        Step waiting = Step.quick(fleet, SPARE);
        CompletableFuture<Result> first = running.begin();
        CompletableFuture<Result> second;

        try {
            assertThatIOException()
                    .isThrownBy(() -> Files.write(filler, new byte[ReliabilityTest.SMALL_DISK_BYTES]))
                    .withMessageContaining("No space left");
            second = waiting.launch().start();
            running.release();
            running.awaitLines(Step.RAN_ONCE);
            launcher.process()
                    .await(
                            "the fault",
                            () -> Http.readiness(launcher.address()).body().contains("disk is full"));
            assertThat(Http.isReady(launcher.address())).isFalse();
            assertThat(waiting.lines()).isEqualTo(Step.NEVER_RAN);
        } finally {
            Files.delete(filler);
        }

        launcher.awaitReady();
        assertResult(first.join()).succeeded();
        assertResult(second.join()).succeeded();
        assertThat(waiting.lines()).isEqualTo(Step.RAN_ONCE);
        Store.awaitDenial(fleet, running.launch().id(), Code.NO_GRANT);
    }

    @Test
    void aSecondProcessOnAStateFolderIsRefusedAndDisturbsNothing() {
        Step step = Step.held(fleet, EAST);
        CompletableFuture<Result> result = step.begin();

        for (Node first : List.of(fleet.launcher(EAST), fleet.artifact(EAST), fleet.audit())) {
            Exited second = first.command().run().expect(1);
            assertThat(second.stdout() + second.stderr())
                    .contains("another process is using " + fleet.stateOf(first.toString()));
        }

        step.release();
        assertResult(result.join()).succeeded();
        assertResult(Step.quick(fleet, EAST).send()).succeeded();
    }
}
