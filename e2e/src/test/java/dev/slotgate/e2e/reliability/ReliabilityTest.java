package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static dev.slotgate.e2e.reliability.ReliabilityTest.SPARE;
import static dev.slotgate.e2e.reliability.ReliabilityTest.WEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * The promises of docs/concepts/reliability.md, on one fleet that all the cases share, as it takes long to start. Two hosts
 * suffer the faults. The third has a small disk, and runs a 90-second step behind all the other cases.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ReliabilityTest {
    static final String EAST = "east";
    static final String WEST = "west";
    static final String SPARE = "spare";
    static final int SMALL_DISK_BYTES = 16 << 20;

    private static final int SHOWN_LOG_CHARS = 4000;

    @RegisterExtension
    static final TestWatcher SHOW_LOGS = new TestWatcher() {
        @Override
        public void testFailed(ExtensionContext context, Throwable cause) {
            Stream.concat(Stream.of(fleet.broker()), fleet.services().stream()).forEach(node -> {
                String log = node.log();
                System.err.println("The end of the log of " + node + "\n"
                        + log.substring(Math.max(0, log.length() - SHOWN_LOG_CHARS)));
            });
        }
    };

    @AutoClose
    static Fleet fleet;

    private static Step slow;
    private static CompletableFuture<Result> slowResult;

    @BeforeAll
    static void start() throws IOException {
        fleet = new Fleet(EAST, WEST, SPARE);
        Step.furnish(fleet.site());
        fleet.admission("one");
        fleet.admission("two");
        fleet.audit();
        fleet.launcher(EAST);
        fleet.artifact(EAST);
        fleet.artifact(WEST);
        linkWestsPolicy();
        fleet.launcher(WEST).command().env("SLOTGATE_POLICY", westsPolicy()).env("SLOTGATE_LAUNCHER_DRAIN_SECONDS", 5);
        Node spare = fleet.launcher(SPARE);
        if (Owner.isRoot()) {
            String mount = "mount -t tmpfs -o mode=700,size=" + SMALL_DISK_BYTES + " tmpfs \"$0\" && exec \"$@\"";
            spare.command()
                    .under(
                            "unshare",
                            "--mount",
                            "--propagation",
                            "private",
                            "sh",
                            "-c",
                            mount,
                            Files.createDirectory(fleet.stateOf(spare.toString())));
        }
        fleet.start();

        slow = new Step(fleet, SPARE, "sleep 90");
        slowResult = fleet.client().send(slow.launch().build());
        slow.awaitLines(Step.CUT_SHORT);
    }

    static Path westsPolicy() {
        return fleet.site().root().resolve("west.yaml");
    }

    static void linkWestsPolicy() throws IOException {
        Files.deleteIfExists(westsPolicy());
        Tree.link(westsPolicy(), fleet.site().policyFile());
    }

    @Test
    void otherStepsPassTheSlowOne() {
        assertResult(Step.quick(fleet, SPARE).send()).succeeded();
        assertThat(slow.lines()).isEqualTo(Step.CUT_SHORT);
    }

    @Nested
    @Order(1)
    class Outages extends OutageCases {}

    @Nested
    @Order(2)
    class Changes extends ChangeCases {}

    @Nested
    @Order(3)
    class Chaos extends ChaosCases {}

    @Nested
    @Order(4)
    class BadRecords extends BadRecordCases {}

    @Nested
    @Order(5)
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class Afterwards {
        @Test
        @Order(1)
        void admissionInstancesShareTheRequestsAndOneTakesOverFromTheOther() {
            List<Node> admissions = List.of(fleet.admission("one"), fleet.admission("two"));
            Waits.await("decisions of both").until(() -> {
                assertResult(Step.quick(fleet, EAST).send()).succeeded();
                return admissions.stream()
                        .allMatch(node -> node.get("/q/metrics").body().contains("code=\"APPROVED\""));
            });

            fleet.admission("two").kill();

            assertThat(Stream.generate(() -> Step.quick(fleet, EAST).launch().start())
                            .limit(20)
                            .toList())
                    .allSatisfy(result -> assertResult(result.join()).succeeded());
        }

        @Test
        @Order(2)
        void anAdmissionThatStartsOnABrokenPolicyStillHasTheHostAnswerAResend() {
            Step done = Step.quick(fleet, EAST);
            Result first = assertResult(done.send()).succeeded().actual();

            fleet.admission("two").kill();
            fleet.site().writePolicy("slots: [unclosed");
            try {
                fleet.admission("one").start();
                assertThat(done.send()).isEqualTo(first);
            } finally {
                fleet.site().writePolicy(Site.USUAL_RULES);
            }
            Stream.of(fleet.admission("one"), fleet.launcher(EAST), fleet.launcher(WEST))
                    .forEach(Node::awaitReady);
        }

        @Test
        @Order(3)
        void theSlowStepFinishesOnce() {
            Waits.await("the slow step").atMost(Waits.LIMIT.multipliedBy(2)).until(slowResult::isDone);

            assertResult(slowResult.join()).succeeded();
            assertThat(slow.lines()).isEqualTo(Step.RAN_ONCE);
        }

        /** The topic now holds steps that ran or were cut short, and some that were refused but would pass today. */
        @Test
        @Order(4)
        void replayingTheRequestsFromTheStartRunsNothing() throws IOException {
            Map<Path, List<String>> before = Step.journal(fleet.site());
            Map<String, Integer> owed = new HashMap<>();
            TopicScan.read(fleet.bus(), Topic.REQUESTS, request -> owed.merge(request.key(), 1, Integer::sum));
            TopicScan.read(fleet.bus(), Topic.RESULTS, result -> owed.merge(result.key(), 1, Integer::sum));

            Node replay = fleet.admission("replay");
            replay.command().env("JAVA_TOOL_OPTIONS", "-Dmp.messaging.incoming.admission-requests.group.id=replay");
            replay.start().awaitReady();

            Waits.await("another result for every request")
                    .pollInterval(Duration.ofMillis(500))
                    .untilAsserted(() -> {
                        Map<String, Integer> left = new HashMap<>(owed);
                        TopicScan.read(
                                fleet.bus(), Topic.RESULTS, result -> left.merge(result.key(), -1, Integer::sum));
                        assertThat(left.entrySet().stream().filter(id -> id.getValue() > 0))
                                .isEmpty();
                    });
            assertThat(Step.journal(fleet.site())).isEqualTo(before);
        }
    }
}
