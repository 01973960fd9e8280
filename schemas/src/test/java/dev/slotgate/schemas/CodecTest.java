package dev.slotgate.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class CodecTest {
    private final Codec codec = new Codec(SchemaSource.NONE);
    private final Request request = Request.newBuilder()
            .setKind("launch")
            .setId("r1")
            .setCommand(List.of("echo", "résumé"))
            .setEnv(Map.of("TOKEN", "hunter2"))
            .setStdin("private")
            .build();

    @Test
    void writesAvrosOwnSingleObjectEncoding() throws Exception {
        assertThat(Codec.encode(request)).isEqualTo(Codec.bytes(request.toByteBuffer()));
        assertThat(codec.decode(Request.class, Codec.encode(request))).isEqualTo(request);
    }

    @Test
    void saysWhyBytesAreNoEvent() {
        byte[] whole = Codec.encode(request);
        Codec knowsRequests = new Codec(fingerprint -> Optional.of(Request.getClassSchema()));

        assertThatThrownBy(() -> codec.decode(Request.class, null)).hasMessageContaining("no value");
        assertThatThrownBy(() -> codec.decode(Request.class, new byte[20])).hasMessageContaining("marker");
        assertThatThrownBy(() -> codec.decode(Result.class, whole))
                .hasMessageContaining(HexFormat.of().formatHex(whole, 2, 10) + " is not on slotgate.schemas");
        assertThatThrownBy(() -> knowsRequests.decode(Result.class, whole)).hasMessageContaining("not a Result");
        assertThatThrownBy(() -> codec.decode(Request.class, Arrays.copyOf(whole, whole.length + 1)))
                .hasMessageContaining("bytes follow");
    }

    @Test
    void aLengthThatLiesAllocatesNothing() {
        ByteArrayOutputStream lie = new ByteArrayOutputStream();
        lie.write(Codec.encode(request), 0, 10);
        lie.writeBytes(HexFormat.of().parseHex("000000" + "e0ffffff0f"));

        assertThatThrownBy(() -> codec.decode(Request.class, lie.toByteArray()))
                .hasMessageContaining("more than it has bytes");
    }

    @Test
    void damagedBytesGiveAnEventOrUndecodableAndNothingElse() {
        Random random = new Random(1);
        int undecodable = 0;
        for (int i = 0; i < 5000; i++) {
            byte[] bytes = Codec.encode(request);
            for (int flips = 1 + random.nextInt(6); flips > 0; flips--) {
                bytes[10 + random.nextInt(bytes.length - 10)] = (byte) random.nextInt();
            }
            try {
                assertThat(codec.decode(Request.class, bytes).getId()).isNotNull();
            } catch (UndecodableException e) {
                undecodable++;
            }
        }
        assertThat(undecodable).isBetween(1, 4999);
    }

    @Test
    void theFingerprintIgnoresTheOrderOfMapsAndNothingElse() {
        Map<String, String> backwards = new LinkedHashMap<>();
        backwards.put("b", "2");
        backwards.put("a", "1");
        Map<String, String> forwards = new LinkedHashMap<>();
        forwards.put("a", "1");
        forwards.put("b", "2");

        assertThat(Requests.fingerprint(
                        Request.newBuilder(request).setEnv(backwards).build()))
                .isEqualTo(Requests.fingerprint(
                        Request.newBuilder(request).setEnv(forwards).build()))
                .isNotEqualTo(Requests.fingerprint(request));
    }

    @Test
    void aRedactedRequestKeepsNamesButNoContent() {
        assertThat(EventJson.of(Requests.redacted(request))).contains("TOKEN").doesNotContain("hunter2", "private");
    }

    @Test
    void everyRecordAndFieldIsDocumented() {
        Codec.schemas().forEach(CodecTest::assertDocumented);
    }

    private static void assertDocumented(Schema schema) {
        switch (schema.getType()) {
            case UNION -> schema.getTypes().forEach(CodecTest::assertDocumented);
            case ARRAY -> assertDocumented(schema.getElementType());
            case RECORD -> {
                assertThat(schema.getDoc()).as(schema.getName()).isNotBlank();
                for (Schema.Field field : schema.getFields()) {
                    assertThat(field.doc()).as(field.name()).isNotBlank();
                    assertDocumented(field.schema());
                }
            }
            default -> {}
        }
    }
}
