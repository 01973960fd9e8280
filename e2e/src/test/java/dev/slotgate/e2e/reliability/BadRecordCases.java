package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records that no service can use, on each topic that one consumes. */
abstract class BadRecordCases {
    private static final int FLOOD = 1000;
    private static final Topic DECISIONS = Topic.decisions(EAST);

    private final Fleet fleet = ReliabilityTest.fleet;
    private final Random random = new Random(1);

    static Stream<Topic> consumedTopics() {
        return Stream.of(Topic.REQUESTS, DECISIONS, Topic.AUDIT);
    }

    @ParameterizedTest
    @MethodSource("consumedTopics")
    void badRecordsAreKeptAndAuditedAndWorkGoesOn(Topic topic) throws UndecodableException {
        Map<String, byte[]> records = new HashMap<>();
        records.put("garbage on " + topic.name(), new byte[] {1, 2, 3});
        records.put("null on " + topic.name(), null);
        records.put("unknown schema on " + topic.name(), ofUnknownSchema());
        records.put("oversized on " + topic.name(), new byte[1_000_000]);
        write(topic, records);

        for (Map.Entry<String, byte[]> record : records.entrySet()) {
            byte[] value = record.getValue();
            assertThat(fleet.topics().await(Topic.DEAD_LETTERS, record.getKey()))
                    .isEqualTo(
                            value == null ? null : Arrays.copyOf(value, Math.min(value.length, Topic.MAX_EVENT_BYTES)));
            Store.awaitDenial(fleet, record.getKey(), Code.UNDECODABLE);
            if (topic.equals(Topic.REQUESTS)) {
                assertResult(fleet.topics().awaitResult(record.getKey())).refused(Code.UNDECODABLE);
            }
        }
        assertWorkGoesOn();
    }

    @Test
    void aReadableRequestThatIsTooLargeIsKeptToo() {
        Step step = Step.quick(fleet, EAST);
        Draft launch = step.launch().with(fields -> fields.setStdin("x".repeat(Requests.MAX_BYTES)));

        assertResult(launch.send()).refused(Code.TOO_LARGE);
        assertThat(fleet.topics().await(Topic.DEAD_LETTERS, launch.id())).isEqualTo(Codec.encode(launch.build()));
        Store.awaitDenial(fleet, launch.id(), Code.TOO_LARGE);
        assertThat(step.lines()).isEqualTo(Step.NEVER_RAN);
    }

    /** A connection and a scan of the schemas for each of these would outlast the tests' timeout. */
    @Test
    void aFloodOfUnknownSchemasDoesNotStallWork() {
        consumedTopics()
                .forEach(topic -> write(
                        topic,
                        IntStream.range(0, FLOOD)
                                .boxed()
                                .collect(Collectors.toMap(n -> "flood " + n, n -> ofUnknownSchema()))));

        assertWorkGoesOn();
    }

    @Test
    void aChannelThatDiesEndsItsServiceAndARestartTakesUpItsRecord() {
        List<Node> admissions = List.of(fleet.admission("one"), fleet.admission("two"));
        Step step = Step.quick(fleet, EAST);
        step.launch().with(fields -> fields.setStdin("x".repeat(100_000)));

        limitDecisions(true);
        CompletableFuture<Result> result = step.launch().start();
        Node dead;
        try {
            dead = Waits.await("a dead channel")
                    .until(
                            () -> admissions.stream()
                                    .filter(node -> !node.process().isAlive())
                                    .findAny(),
                            Optional::isPresent)
                    .orElseThrow();
            assertThat(dead.process().awaitExit().code()).isEqualTo(1);
            assertThat(dead.log()).contains("exits to be restarted", "admission-requests");
        } finally {
            limitDecisions(false);
        }
        admissions.forEach(Node::start);
        admissions.forEach(Node::awaitReady);

        assertResult(result.join()).succeeded();
        assertThat(step.lines()).isEqualTo(Step.RAN_ONCE);
    }

    /** Has the broker refuse large decisions for good, or take them again. */
    private void limitDecisions(boolean limited) {
        AlterConfigOp.OpType change = limited ? AlterConfigOp.OpType.SET : AlterConfigOp.OpType.DELETE;
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, DECISIONS.name());
        ConfigEntry limit = new ConfigEntry("max.message.bytes", "50000");
        try (Admin admin = fleet.bus().admin()) {
            Bus.await(admin.incrementalAlterConfigs(Map.of(topic, List.of(new AlterConfigOp(limit, change))))
                    .all());
            Waits.await("the topic's setting")
                    .until(() -> limited
                            == Bus.await(admin.describeConfigs(List.of(topic)).all())
                                    .get(topic)
                                    .get(limit.name())
                                    .value()
                                    .equals(limit.value()));
        }
    }

    /** A request passes through admission, each of the host's services and the audit store. */
    private void assertWorkGoesOn() {
        Step step = Step.denied(fleet, EAST);
        Draft scope = new Connection(fleet.client(), Connection.USER, "after-bad-records").opening("extension");

        assertResult(step.send()).succeeded();
        assertResult(scope.with(fields -> fields.setHost(EAST)).send()).succeeded();
        Store.awaitDenial(fleet, step.launch().id(), Code.NO_GRANT);
        assertThat(fleet.services()).allMatch(BadRecordCases::isLive);
    }

    private static boolean isLive(Node service) {
        return service.get("/q/health/live").statusCode() == 200;
    }

    private byte[] ofUnknownSchema() {
        return ByteBuffer.allocate(16)
                .putShort((short) 0xC301)
                .putLong(random.nextLong())
                .array();
    }

    private void write(Topic topic, Map<String, byte[]> records) {
        try (Producer<String, byte[]> producer = fleet.bus().producer()) {
            records.entrySet().stream()
                    .map(record ->
                            producer.send(new ProducerRecord<>(topic.name(), record.getKey(), record.getValue())))
                    .toList()
                    .forEach(Bus::await);
        }
    }
}
