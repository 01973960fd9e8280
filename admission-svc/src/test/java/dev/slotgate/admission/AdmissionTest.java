package dev.slotgate.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.SignedDecision;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.service.signing.TrustedKeys;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdmissionTest {
    private final Codec codec = new Codec(SchemaSource.NONE);
    private final Policy policy = Policy.personal(61000, 61000, List.of(), List.of(AbsolutePath.of("/srv/work")));
    private final PolicyState loaded = new PolicyState.Loaded(policy);
    private final Request.Builder launch =
            Request.newBuilder().setKind("launch").setId("r1").setCommand(List.of("true"));

    @TempDir
    Path keys;

    private Admission admission;

    @BeforeEach
    void start() throws Exception {
        SigningKey key = SigningKey.loadOrCreate(keys.resolve("signing.key"));
        key.trustIn(keys);
        admission = new Admission(codec, () -> key, List.of());
    }

    @Test
    void anApprovalIsAuditedWithoutContentAndSignedForItsHost() throws Exception {
        List<Outgoing> sent = answer(launch.setEnv(Map.of("TOKEN", "hunter2")).setStdin("hunter3"), loaded);

        assertThat(sent).extracting(Outgoing::topic).containsExactly("slotgate.audit", "slotgate.decisions.local");
        assertThat(new String(sent.get(0).value(), UTF_8)).contains("TOKEN").doesNotContain("hunter");
        assertThat(decision(sent).getVerdict()).isInstanceOf(Approved.class);
        assertThat(decision(sent).getRequest()).isEqualTo(launch.build());
    }

    @Test
    void aRedeliveryGetsTheSameBytes() {
        assertThat(answer(launch, loaded)).usingRecursiveComparison().isEqualTo(answer(launch, loaded));
    }

    @Test
    void aBrokenPolicyRefusesThroughTheLastKnownHost() throws Exception {
        Refused refused = (Refused) decision(answer(launch, new PolicyState.Broken("line 3", policy)))
                .getVerdict();

        assertThat(refused.getDenial().getCode()).isEqualTo("POLICY_UNAVAILABLE");
        assertThat(refused.getRetryable()).isTrue();
    }

    @Test
    void whatCannotBeRoutedIsAnsweredDirectly() throws Exception {
        assertThat(result(answer(launch, new PolicyState.Broken("line 3", null)))
                        .getCode())
                .isEqualTo("POLICY_UNAVAILABLE");
        assertThat(result(answer(launch.setHost("elsewhere"), loaded)).getCode())
                .isEqualTo("UNKNOWN_HOST");
    }

    @Test
    void anOversizedRequestGivesOnlyEventsThatFit() throws Exception {
        List<Outgoing> sent = answer(launch.setLabels(Map.of("a", "x".repeat(1_000_000))), loaded);

        assertThat(((Refused) decision(sent).getVerdict()).getDenial().getCode())
                .isEqualTo("TOO_LARGE");
        assertThat(sent).allMatch(record -> record.value().length <= Topic.MAX_EVENT_BYTES);
        assertThat(sent.get(0).topic()).isEqualTo("slotgate.dead-letters");
    }

    @Test
    void garbageIsKeptAndAnsweredByItsKey() throws Exception {
        List<Outgoing> sent = answer("garbage".getBytes(UTF_8), loaded);

        assertThat(sent.get(0).topic()).isEqualTo("slotgate.dead-letters");
        assertThat(sent.get(0).value()).asString(UTF_8).isEqualTo("garbage");
        assertThat(result(sent)).extracting(Result::getId, Result::getCode).containsExactly("r1", "UNDECODABLE");
    }

    private List<Outgoing> answer(Request.Builder request, PolicyState state) {
        return answer(Codec.encode(request.build()), state);
    }

    private List<Outgoing> answer(byte[] value, PolicyState state) {
        return admission
                .answer(
                        Inbound.of(new ConsumerRecord<>("slotgate.requests", 0, 7, "r1", value)),
                        state,
                        Optional.empty())
                .records();
    }

    private Decision decision(List<Outgoing> sent) throws Exception {
        SignedDecision signed =
                codec.decode(SignedDecision.class, sent.get(sent.size() - 1).value());
        new TrustedKeys(keys).verify(signed);
        return codec.decode(Decision.class, Codec.bytes(signed.getPayload()));
    }

    private Result result(List<Outgoing> sent) throws Exception {
        return codec.decode(Result.class, sent.get(sent.size() - 1).value());
    }
}
