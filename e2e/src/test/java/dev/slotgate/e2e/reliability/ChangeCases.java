package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static dev.slotgate.e2e.reliability.ReliabilityTest.WEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.Result;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.signing.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A policy or a key that changes under a running fleet. */
abstract class ChangeCases {
    private final Fleet fleet = ReliabilityTest.fleet;
    private final Site site = fleet.site();
    private final List<Node> admissions = List.of(fleet.admission("one"), fleet.admission("two"));

    @AfterEach
    void restorePolicy() throws IOException {
        ReliabilityTest.linkWestsPolicy();
        usePolicy(Site.USUAL_RULES);
    }

    @Test
    void aResendWhileThePolicyIsBrokenGetsTheStoredResult() {
        Step done = Step.quick(fleet, EAST);
        Step fresh = Step.quick(fleet, EAST);
        Result first = assertResult(done.send()).succeeded().actual();

        site.writePolicy("slots: [unclosed");
        admissions.forEach(node -> awaitInReadiness(node, "POLICY_UNAVAILABLE"));

        assertThat(done.send()).isEqualTo(first);
        assertResult(fresh.send()).refused(Code.POLICY_UNAVAILABLE);
        assertThat(done.lines()).isEqualTo(Step.RAN_ONCE);
    }

    @Test
    void aResendThatHasExpiredGetsTheStoredResult() {
        Step done = Step.quick(fleet, EAST);
        Step fresh = Step.quick(fleet, EAST);
        Result first = assertResult(done.send()).succeeded().actual();
        usePolicy(Site.USUAL_RULES, "requestTtlSeconds: 1");
        Child launcher = fleet.launcher(EAST).process();

        launcher.signal("STOP");
        CompletableFuture<Result> again = done.launch().start();
        CompletableFuture<Result> late = fresh.launch().start();
        try {
            Topic decisions = Topic.decisions(EAST);
            fleet.topics().await(decisions, fresh.launch().id());
            Waits.await("the resend's approval")
                    .until(() -> fleet.topics().values(decisions, first.getId()).size() > 1);
            Instant expiry = Instant.now().plusSeconds(1);
            Waits.await("the expiry").until(() -> Instant.now().isAfter(expiry));
        } finally {
            launcher.signal("CONT");
        }

        assertThat(again.join()).isEqualTo(first);
        assertResult(late.join()).refused(Code.EXPIRED);
        assertThat(done.lines()).isEqualTo(Step.RAN_ONCE);
    }

    @Test
    void aHostWhosePolicyDisagreesRefusesUntilItAgreesAndTheOtherGoesOn() throws Exception {
        Node west = fleet.launcher(WEST);
        Step retried = Step.quick(fleet, WEST);
        Step abandoned = Step.quick(fleet, WEST);
        Path own = ReliabilityTest.westsPolicy();
        String stricter = Files.readString(own).replace(Site.USUAL_RULES, "appAccount: refuse");
        Files.delete(own);
        awaitInReadiness(west, PolicyFile.read(Files.writeString(own, stricter)).hash());

        assertResult(retried.send()).refused(Code.POLICY_MISMATCH).returns(true, Result::getRetryable);
        assertResult(abandoned.send()).refused(Code.POLICY_MISMATCH);
        assertResult(Step.quick(fleet, EAST).send()).succeeded();

        restorePolicy();
        assertResult(retried.send()).succeeded();
        assertThat(retried.lines()).isEqualTo(Step.RAN_ONCE);
        assertThat(abandoned.lines()).isEqualTo(Step.NEVER_RAN);
    }

    @Test
    void theSigningKeyRotatesUnderTrafficWithNoRefusal() throws IOException {
        String old = SigningKey.load(fleet.signingKey()).id();
        Path draft = site.root().resolve("next.pem");
        SigningKey next = SigningKey.loadOrCreate(draft);
        List<CompletableFuture<Result>> results = new ArrayList<>();

        sendUntil(results, () -> results.size() > 4);
        next.trustIn(fleet.trustedKeys());
        Files.move(draft, fleet.signingKey(), StandardCopyOption.ATOMIC_MOVE);
        sendUntil(
                results,
                () -> admissions.stream()
                        .allMatch(node -> node.log().contains("Signing key changed key=" + next.id())));
        results.forEach(CompletableFuture::join);
        Files.delete(fleet.trustedKeys().resolve(old + ".pem"));
        sendUntil(results, () -> trustedBy(EAST).equals(List.of(next.id())));

        assertThat(results).allSatisfy(result -> assertResult(result.join()).succeeded());
    }

    /** Keeps a few requests in flight, and sends some more after the condition has come to hold. */
    private void sendUntil(List<CompletableFuture<Result>> results, Callable<Boolean> condition) {
        Waits.await("the next stage of the rotation").until(() -> {
            boolean met = condition.call();
            results.stream().limit(Math.max(0, results.size() - 4)).forEach(CompletableFuture::join);
            results.add(Step.quick(fleet, EAST).launch().start());
            results.add(Step.quick(fleet, WEST).launch().start());
            return met;
        });
    }

    private List<String> trustedBy(String host) throws UndecodableException {
        List<byte[]> beats = fleet.topics().values(Topic.HOSTS, host + "/launcher");
        return new Codec(new SchemaTopic(fleet.bus()))
                .decode(Heartbeat.class, beats.get(beats.size() - 1))
                .getKeyIds();
    }

    private void usePolicy(String... rules) {
        site.writePolicy(rules);
        String hash = site.policy().hash();
        fleet.services().stream()
                .filter(node -> !node.equals(fleet.audit()))
                .forEach(node -> awaitInReadiness(node, hash));
    }

    private static void awaitInReadiness(Node node, String text) {
        node.process()
                .await(
                        text + " in the readiness of " + node,
                        () -> Http.readiness(node.address()).body().contains(text));
    }
}
