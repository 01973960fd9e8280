package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Topics;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.SignedDecision;
import dev.slotgate.events.Stage;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.signing.SigningKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a host makes of decisions that reach its topic without passing through admission. */
@OnSharedInstance
class DecisionTest {
    private Scenario scenario;
    private Topics topics;
    private SigningKey trusted;
    private Request request;
    private Decision.Builder decision;

    /** Starts from the decision that admission would have made, so that each test differs from it in one thing. */
    @BeforeEach
    void approve(Scenario scenario) throws IOException {
        this.scenario = scenario;
        topics = scenario.instance().topics();
        trusted = SigningKey.load(scenario.site().home().resolve("keys/signing.pem"));
        request = scenario.telltale().build();
        Policy policy = scenario.site().policy();
        Instant now = Instant.now();
        decision = Decision.newBuilder()
                .setId("decision-" + request.getId())
                .setSubmission("submission-" + request.getId())
                .setRequest(request)
                .setFingerprint(Requests.fingerprint(request))
                .setHost("local")
                .setPolicyHash(policy.hash())
                .setRequestedAt(now)
                .setExpiresAt(now.plus(policy.requestTtl()))
                .setVerdict(((Verdict.Allow) Rules.decide(request, policy)).approved());
    }

    @Test
    void correctlySignedApprovalRuns() throws Exception {
        deliver(trusted.sign(decision.build()));

        assertResult(topics.awaitResult(request.getId())).succeeded();
        assertThat(scenario.path("telltale/ran")).exists();
    }

    @Test
    void unsignedApprovalRunsNothing() throws Exception {
        SignedDecision unsigned = new SignedDecision(trusted.id(), payload(), ByteBuffer.allocate(0));

        assertRefused(unsigned, Code.BAD_SIGNATURE);
    }

    @Test
    void alteredApprovalRunsNothing() throws Exception {
        ByteBuffer signature = trusted.sign(decision.build()).getSignature();
        decision.setExpiresAt(decision.getExpiresAt().plusSeconds(1));

        assertRefused(new SignedDecision(trusted.id(), payload(), signature), Code.BAD_SIGNATURE);
    }

    @Test
    void approvalSignedByAnUntrustedKeyRunsNothing(@TempDir Path keys) throws Exception {
        SigningKey untrusted = SigningKey.loadOrCreate(keys.resolve("untrusted.pem"));

        assertRefused(untrusted.sign(decision.build()), Code.BAD_SIGNATURE);
    }

    @Test
    void expiredApprovalRunsNothing() throws Exception {
        decision.setExpiresAt(decision.getRequestedAt().minusSeconds(1));

        assertRefused(trusted.sign(decision.build()), Code.EXPIRED);
    }

    @ParameterizedTest
    @CsvSource({"root, 0", "slot09, 61009", "app, 61500"})
    void approvalForAnAccountThatThePolicyWouldNotNameRunsNothing(String name, long id) throws Exception {
        decision.setVerdict(Approved.newBuilder((Approved) decision.getVerdict())
                .setAccount(new Account(name, id, id, List.of()))
                .build());

        assertRefused(trusted.sign(decision.build()), Code.POLICY_MISMATCH);
    }

    @Test
    void approvalForAnotherHostRunsNothingAndIsLeftForThatHostToAnswer() {
        assertChangesNothing(trusted.sign(decision.setHost("elsewhere").build()));

        assertThat(topics.values(Topic.RESULTS, request.getId())).isEmpty();
        scenario.audit().add(request.getId(), Stage.HOST, Code.UNKNOWN_HOST);
    }

    @Test
    void refusedDecisionRunsNothingAlthoughThePolicyWouldAllowIt() throws Exception {
        Denial denial = Subject.of(decision.build())
                .denial(Stage.ADMISSION, Instant.now(), Refusal.of(Code.LAUNCH_BLOCKED, "not today", "ask tomorrow"));

        assertChangesNothing(
                trusted.sign(decision.setVerdict(new Refused(denial, false)).build()));

        assertResult(topics.awaitResult(request.getId())).refused(Code.LAUNCH_BLOCKED);
    }

    private void assertRefused(SignedDecision signed, Code code) throws UndecodableException {
        assertChangesNothing(signed);
        assertResult(topics.awaitResult(request.getId())).refused(code);
        scenario.audit().add(request.getId(), Stage.HOST, code);
    }

    /** A host takes its decisions in order, so the result of a later launch shows that it has dealt with this one. */
    private void assertChangesNothing(SignedDecision signed) {
        SortedMap<Path, Tree.Entry> before = scenario.site().snapshot();
        deliver(signed);
        assertResult(scenario.launch("true").send()).succeeded();
        assertThat(scenario.site().snapshot()).isEqualTo(before);
    }

    private ByteBuffer payload() {
        return ByteBuffer.wrap(Codec.encode(decision.build()));
    }

    private void deliver(SignedDecision signed) {
        topics.write(Topic.decisions("local"), request.getId(), Codec.encode(signed));
    }
}
