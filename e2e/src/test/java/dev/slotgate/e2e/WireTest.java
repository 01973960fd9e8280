package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Topics;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;

/** Records from other writers: broken ones, newer ones, and those with no credentials. */
@OnSharedInstance
class WireTest {
    private static final byte[] GARBAGE = "this is not Avro".getBytes(UTF_8);

    @Test
    void garbageAmongRequestsIsAnsweredKeptAndAuditedAndWorkGoesOn(Scenario scenario) throws Exception {
        Topics topics = scenario.instance().topics();

        topics.write(Topic.REQUESTS, scenario.name(), GARBAGE);

        assertResult(topics.awaitResult(scenario.name())).refused(Code.UNDECODABLE);
        assertThat(topics.await(Topic.DEAD_LETTERS, scenario.name())).isEqualTo(GARBAGE);
        scenario.audit().add(scenario.name(), Stage.ADMISSION, Code.UNDECODABLE);
        Draft onTheSamePartition = scenario.launch("true").with(request -> request.setId(scenario.name()));
        assertResult(onTheSamePartition.send()).succeeded();
    }

    @Test
    void garbageAmongDecisionsIsKeptAndAuditedAndWorkGoesOn(Scenario scenario) {
        Topics topics = scenario.instance().topics();

        topics.write(Topic.decisions("local"), scenario.name(), GARBAGE);

        assertThat(topics.await(Topic.DEAD_LETTERS, scenario.name())).isEqualTo(GARBAGE);
        scenario.audit().add(scenario.name(), Stage.HOST, Code.UNDECODABLE);
        assertResult(scenario.launch("true").send()).succeeded();
    }

    @Test
    void newerRequestThatSetsAnUnknownFieldIsRefused(Scenario scenario) throws Exception {
        Result result = sendWithNewerSchema(scenario, true);

        assertResult(result).refused(Code.INVALID_REQUEST).says("sealed");
        assertThat(scenario.path("telltale")).doesNotExist();
        scenario.audit().add(result.getDenials().get(0));
    }

    @Test
    void newerRequestThatLeavesAnUnknownFieldAtItsDefaultRuns(Scenario scenario) throws Exception {
        assertResult(sendWithNewerSchema(scenario, false)).succeeded();
        assertThat(scenario.path("telltale/ran")).exists();
    }

    @Test
    void brokerServesNoClientThatLacksCredentials(Scenario scenario) {
        Bus anonymous = new Bus(Map.of(
                "bootstrap.servers", scenario.instance().broker(),
                "request.timeout.ms", 1000,
                "default.api.timeout.ms", 2000));

        assertThat(topicsSeenBy(scenario.instance().topics().bus())).contains(Topic.REQUESTS.name());
        assertThatThrownBy(() -> topicsSeenBy(anonymous)).isInstanceOf(KafkaException.class);
    }

    @Test
    void brokerRejectsAWrongPassword(Scenario scenario) throws IOException {
        Path file = new SlotgateHome(scenario.site().home()).clientProperties();
        String wrong = Files.readString(file).replaceAll("(password\\\\?=\")", "$1wrong");
        Bus bus = Bus.load(scenario.file("wrong.properties", wrong));

        assertThatThrownBy(() -> topicsSeenBy(bus)).isInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void credentialsAreForTheirOwnerAlone(Scenario scenario) {
        Path file = new SlotgateHome(scenario.site().home()).clientProperties();

        assertThat(Tree.entry(file)).isEqualTo(new Tree.Entry(Owner.CALLER, "0600"));
        assertResult(scenario.launch("cat", file).send())
                .failed(Code.EXIT_NONZERO)
                .printed("");
    }

    private static Set<String> topicsSeenBy(Bus bus) {
        try (Admin admin = bus.admin()) {
            return Bus.await(admin.listTopics().names());
        }
    }

    /** Sends a launch as a later version would, whose requests have one more field. */
    private static Result sendWithNewerSchema(Scenario scenario, boolean sealed)
            throws IOException, UndecodableException {
        Request request = scenario.telltale().build();
        Schema current = request.getSchema();
        List<Schema.Field> fields = new ArrayList<>();
        fields.add(new Schema.Field("sealed", Schema.create(Schema.Type.BOOLEAN), null, false));
        current.getFields().forEach(field -> fields.add(new Schema.Field(field, field.schema())));
        Schema newer = Schema.createRecord(current.getName(), null, current.getNamespace(), false, fields);
        GenericData.Record record = new GenericData.Record(newer);
        record.put("sealed", sealed);
        current.getFields().forEach(field -> record.put(field.name(), request.get(field.pos())));

        Topics topics = scenario.instance().topics();
        topics.publish(newer);
        topics.write(
                Topic.REQUESTS,
                request.getId(),
                Codec.bytes(new BinaryMessageEncoder<GenericData.Record>(GenericData.get(), newer).encode(record)));
        return topics.awaitResult(request.getId());
    }
}
