package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicCheck;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What other clients and operators can do to the topics of one instance. */
class BrokerMishapsTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    void requestInAnAbortedTransactionNeverRuns() {
        try (Instance instance = Instance.start(site);
                Producer<String, byte[]> producer = instance.topics()
                        .bus()
                        .withDefaults(Map.of("transactional.id", "t"))
                        .producer()) {
            Request aborted =
                    Draft.launch(instance.client(), "true").write("aborted").build();
            Request committed =
                    Draft.launch(instance.client(), "true").write("committed").build();
            producer.initTransactions();
            producer.beginTransaction();
            Bus.await(producer.send(record(aborted.getId(), Codec.encode(aborted))));
            producer.abortTransaction();
            producer.beginTransaction();
            Bus.await(producer.send(record(committed.getId(), Codec.encode(committed))));
            producer.commitTransaction();

            instance.topics().await(Topic.RESULTS, committed.getId());

            assertThat(instance.topics().values(Topic.AUDIT, aborted.getId())).isEmpty();
            assertThat(site.workspace().resolve("aborted")).doesNotExist();
        }
    }

    @Test
    void deletedTopicsAreMadeAgainAndNoRequestIsPassedOver() {
        try (Instance instance = Instance.start(site);
                Admin admin = instance.topics().bus().admin()) {
            for (Topic topic : List.of(Topic.decisions("local"), Topic.REQUESTS)) {
                assertResult(Draft.launch(instance.client(), "true").send()).succeeded();
                Bus.await(admin.deleteTopics(List.of(topic.name())).all());
                Waits.await("the deletion")
                        .until(() -> instance.process().log().contains("made again topic=" + topic.name()));

                assertThat(Stream.generate(() ->
                                        Draft.launch(instance.client(), "true").start())
                                .limit(8)
                                .toList())
                        .allSatisfy(result -> assertResult(result.join()).succeeded());
            }
        }
    }

    @Test
    void compressionGetsNothingPastTheLimitsOnMemory() {
        try (Instance instance = Instance.start(site, up -> up.env("SLOTGATE_JAVA_OPTS", "-Xmx400m"))) {
            Bus bus = instance.topics().bus();
            for (String codec : List.of("zstd", "gzip", "lz4", "snappy")) {
                try (Producer<String, byte[]> producer = compressing(bus, codec)) {
                    assertThatThrownBy(() -> Bus.await(producer.send(record("large", new byte[16 << 20]))))
                            .as(codec)
                            .isInstanceOf(InvalidRecordException.class);
                }
            }
            try (Producer<String, byte[]> producer = compressing(bus, "zstd")) {
                byte[] zeros = new byte[1_000_000];
                IntStream.range(0, 600).forEach(n -> {
                    var unused = producer.send(record("many", zeros));
                });
            }

            assertResult(Draft.launch(instance.client(), "true").send()).succeeded();
        }
    }

    @Test
    void requestRefusedForWantOfAHostStaysRefusedWhenItIsReadAgain() throws UndecodableException {
        Draft launch;
        site.useHosts("local", "other");
        try (Instance instance = Instance.start(site)) {
            launch = Draft.launch(instance.client(), "true").write("made");
            assertResult(launch.send()).refused(Code.UNKNOWN_HOST);
        }
        site.useHosts("local");
        String rereading = "-Dmp.messaging.incoming.admission-requests.group.id=again";
        try (Instance instance = Instance.start(site, up -> up.env("SLOTGATE_JAVA_OPTS", rereading))) {
            assertResult(Draft.launch(instance.client(), "true").send()).succeeded();

            List<byte[]> results = instance.topics().values(Topic.RESULTS, launch.id());
            assertThat(results).hasSize(2);
            assertResult(new Codec(SchemaSource.NONE).decode(Result.class, results.get(1)))
                    .refused(Code.UNKNOWN_HOST);
            assertThat(site.workspace().resolve("made")).doesNotExist();
            assertResult(instance.client().send(launch.build()).join()).succeeded();
        }
    }

    @Test
    void topicThatBreaksAPromiseIsNamedByDoctorAndStopsTheStart() {
        try (Instance instance = Instance.start(site);
                Admin admin = instance.topics().bus().admin()) {
            assertThat(TopicCheck.of(admin)).isEmpty();
            Bus.await(admin.incrementalAlterConfigs(Map.of(
                            TopicCheck.resource(Topic.AUDIT.name()),
                            List.of(set("cleanup.policy", "compact"), set("retention.ms", "3600000"))))
                    .all());

            assertThat(instance.cli("doctor").run().expect(1).stdout())
                    .contains("--topic slotgate.audit --add-config cleanup.policy=delete", "retention.ms=3600000");
        }

        assertThatThrownBy(() -> Instance.start(site).close())
                .hasMessageContaining("slotgate.audit has cleanup.policy=compact");
    }

    private static AlterConfigOp set(String name, String value) {
        return new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
    }

    private static Producer<String, byte[]> compressing(Bus bus, String codec) {
        return bus.withDefaults(Map.of(
                        "compression.type",
                        codec,
                        "max.request.size",
                        32 << 20,
                        "buffer.memory",
                        1 << 30,
                        "batch.size",
                        128 << 20,
                        "linger.ms",
                        500))
                .producer();
    }

    private static ProducerRecord<String, byte[]> record(String key, byte[] value) {
        return new ProducerRecord<>(Topic.REQUESTS.name(), key, value);
    }
}
