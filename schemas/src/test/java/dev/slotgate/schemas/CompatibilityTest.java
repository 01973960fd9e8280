package dev.slotgate.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slotgate.events.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the schemas to stored bytes. {@code v1} has one event of each type with every field set, as the first release
 * wrote it; {@code later} has requests as a version with two more fields would write them. Neither is ever edited.
 */
class CompatibilityTest {
    static List<String> events() {
        return Codec.schemas().stream().map(Schema::getName).toList();
    }

    @ParameterizedTest
    @MethodSource("events")
    void todaysReaderUnderstandsTheFirstRelease(String name) throws Exception {
        JsonNode stored = new ObjectMapper().readTree(stored("v1/" + name + ".json"));

        assertHolds(new ObjectMapper().readTree(EventJson.of(readV1(name))), stored);
    }

    @ParameterizedTest
    @MethodSource("events")
    void theFirstReleasesReaderUnderstandsTodaysWriter(String name) throws Exception {
        Schema released = schema("v1/" + name);
        SpecificRecord today = readV1(name);
        BinaryMessageDecoder<GenericRecord> oldReader = new BinaryMessageDecoder<>(GenericData.get(), released);
        oldReader.addSchema(today.getSchema());

        assertThat(oldReader.decode(Codec.encode(today))).isEqualTo(oldReader.decode(stored("v1/" + name + ".bin")));
        assertThat(SchemaCompatibility.checkReaderWriterCompatibility(released, today.getSchema())
                        .getResult()
                        .getIncompatibilities())
                .isEmpty();
    }

    @Test
    void aRequestKeepsTheFingerprintThatLedgersHaveStored() throws Exception {
        assertThat(Requests.fingerprint((Request) readV1("Request")))
                .isEqualTo(new String(stored("v1/Request.fingerprint"), UTF_8).strip());
    }

    @Test
    void newFieldsAtTheirDefaultsChangeNothing() throws Exception {
        Codec.Decoded<Request> read = knowing("later/Request").inspect(Request.class, stored("later/plain.bin"));

        assertThat(read.unknownFields()).isEmpty();
        assertThat(read.event().getCommand()).containsExactly("true");
    }

    @Test
    void newFieldsThatAreSetAreReportedAtAnyDepth() throws Exception {
        Codec.Decoded<Request> read = knowing("later/Request").inspect(Request.class, stored("later/restricted.bin"));

        assertThat(read.unknownFields()).containsExactly("limits.gpuBytes", "noExec");
        assertThat(read.event().getLimits().getProcesses()).isEqualTo(5);
    }

    @Test
    void aLaterReaderFillsInItsNewFields() throws Exception {
        BinaryMessageDecoder<GenericRecord> later =
                new BinaryMessageDecoder<>(GenericData.get(), schema("later/Request"));
        later.addSchema(Request.getClassSchema());

        GenericRecord read = later.decode(
                Codec.encode(Request.newBuilder().setKind("launch").setId("a").build()));

        assertThat(read.get("id")).isEqualTo("a");
        assertThat((List<?>) read.get("noExec")).isEmpty();
    }

    /** Today's event may have more fields than the stored one, but must agree on all of those. */
    private static void assertHolds(JsonNode today, JsonNode stored) {
        if (stored.isObject()) {
            stored.properties().forEach(field -> assertHolds(today.path(field.getKey()), field.getValue()));
        } else if (stored.isArray()) {
            assertThat(today).hasSize(stored.size());
            for (int i = 0; i < stored.size(); i++) {
                assertHolds(today.get(i), stored.get(i));
            }
        } else {
            assertThat(today).isEqualTo(stored);
        }
    }

    private static SpecificRecord readV1(String name) throws Exception {
        Class<? extends SpecificRecord> type =
                Class.forName("dev.slotgate.events." + name).asSubclass(SpecificRecord.class);
        return knowing("v1/" + name).decode(type, stored("v1/" + name + ".bin"));
    }

    private static Codec knowing(String name) throws IOException {
        Schema schema = schema(name);
        return new Codec(fingerprint -> Optional.of(schema).filter(known -> Codec.fingerprint(known) == fingerprint));
    }

    private static Schema schema(String name) throws IOException {
        return new Schema.Parser().parse(new String(stored(name + ".avsc"), UTF_8));
    }

    private static byte[] stored(String name) throws IOException {
        try (InputStream in = CompatibilityTest.class.getResourceAsStream("/stored/" + name)) {
            return in.readAllBytes();
        }
    }
}
