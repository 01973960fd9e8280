package dev.slotgate.e2e.deployment;

import static dev.slotgate.e2e.deployment.Deployment.HOST;
import static dev.slotgate.e2e.deployment.Deployment.OTHER_HOST;
import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The deployment's own files at work, over TLS, with each service holding only its role's rights. */
class DeploymentTest {
    private static Deployment deployment;
    private static SlotgateClient client;

    @BeforeAll
    static void deploy() throws IOException {
        deployment = new Deployment();
        deployment.start();
        client = SlotgateClient.connect(deployment.as("orchestrator"));
    }

    @AfterAll
    static void stop() throws Exception {
        try (Deployment unused = deployment) {
            if (client != null) {
                client.close();
            }
        }
    }

    @Test
    void launchRunsAndItsDenialReachesTheAuditTrailAndTheSre() {
        Path ungranted = Tree.file(workspace().resolve("ungranted"), Owner.SHARED, "0644", "text");
        Result result = Draft.launch(client, "sh", "-c", "cat \"$0\"; echo ran >ran", ungranted)
                .user(Connection.USER)
                .outputs("launched/out", "ran")
                .send();

        assertResult(result).succeeded();
        assertThat(workspace().resolve("launched/out/ran")).hasContent("ran");
        Waits.await("the denial in the audit trail")
                .untilAsserted(() -> assertThat(deployment.audit("/api/denials"))
                        .contains(result.getId(), "NO_GRANT", ungranted.toString()));
        assertThat(keys("sre", Topic.AUDIT)).contains(result.getId());
    }

    @Test
    void gatewayTakesARequestOverTlsAndItsRefusalIsAudited() throws IOException {
        assertThat(deployment.postToGateway("carol", "{\"kind\": \"launch\", \"command\": [\"true\"]}"))
                .contains("SUCCEEDED");
        assertThat(deployment.postToGateway("dave", "{\"kind\": \"launch\", \"user\": \"carol\"}"))
                .contains("TOKEN_NOT_ALLOWED");
        Waits.await("the denial").until(() -> deployment.audit("/api/denials").contains("the token dave"));
    }

    @Test
    void aStepReachesADestinationWithItsBoundSecret() throws IOException {
        try (Origin origin = new Origin()) {
            deployment.usePolicy(Site.USUAL_RULES, origin.policy());
            Files.writeString(
                    Files.createDirectories(deployment.site().root().resolve("secrets/carol"))
                            .resolve("llm"),
                    Origin.KEY);

            Draft launch = Draft.launch(
                            client,
                            "sh",
                            "-c",
                            "curl -sS -H \"x-api-key: $KEY\" https://$0/hello",
                            origin.tls(Origin.BOUND))
                    .user("carol")
                    .with(fields -> fields.setEgress(origin.destinations()).setSecrets(Map.of("KEY", "llm")));
            // Under emulation, egress-svc can take longer to answer than the launcher waits.
            Result result = Waits.await("egress-svc").until(launch::send, answer -> !answer.getRetryable());

            assertResult(result).succeeded().printed("hello\n");
            assertThat(origin.takeSeen().get(0).path("x-api-key").asText()).isEqualTo(Origin.KEY);
            assertThat(deployment.egressMetrics()).contains("slotgate_egress_connections_total 1.0");
        }
    }

    @Test
    void publishedScreenshotReachesTheRelay() throws IOException {
        byte[] image = Pictures.noise(16);
        List<String> heard = new CopyOnWriteArrayList<>();
        try (Connection tab = new Connection(client, Connection.USER, "tab");
                var unused = ArtifactSubscription.open(
                        deployment.as("relay"), "slotgate.relay.test", event -> heard.add(event.getRequestId()))) {
            Connection.stage(tab.open().resolve("shot.png"), image);
            Result result =
                    tab.publish("shot.png", "shots/new/shot.png").write("shots").send();

            assertResult(result).succeeded();
            Path published = workspace().resolve("shots/new/shot.png");
            assertThat(published).hasBinaryContent(image);
            assertThat(Tree.entry(published).owner()).isEqualTo(Owner.isRoot() ? Owner.SHARED : Owner.CALLER);
            Waits.await("the relay's event").until(() -> heard.contains(result.getId()));
        }
    }

    @Test
    @NeedsRoot
    void launchersCapabilitiesRepairAFolderAndCountAStepsProcessesApart() throws IOException {
        Path folder = Tree.folder(workspace().resolve("repaired"), Owner.SHARED, "0700");
        Result result = Draft.launch(client, "sh", "-c", "id -u; grep CapBnd /proc/self/status")
                .user("alice")
                .write("repaired")
                .with(fields ->
                        fields.setLimits(Limits.newBuilder().setProcesses(20L).build()))
                .send();

        // With neither a cgroup nor a user namespace to count in, there would be a notice.
        assertResult(result)
                .succeeded()
                .printed(Owner.SLOT08.uid() + "\nCapBnd:\t0000000000000000\n")
                .noticed();
        assertThat(Tree.entry(folder).mode()).isEqualTo("2770");
    }

    @Test
    void stepThatOutlastsItsTimeIsEnded() {
        Result result = Draft.launch(client, "sleep", "600")
                .user(Connection.USER)
                .with(fields -> fields.setTimeoutSeconds(1L))
                .send();

        assertThat(result.getStatus()).hasToString("TIMED_OUT");
    }

    @Test
    void garbageIsAnsweredAndTheSreCanReadItsDeadLetter() {
        write("orchestrator", Topic.REQUESTS);

        Waits.await("the dead letter")
                .until(() -> keys("sre", Topic.DEAD_LETTERS).contains("orchestrator"));
        Waits.await("its denial")
                .untilAsserted(
                        () -> assertThat(deployment.audit("/api/denials")).contains(Code.UNDECODABLE.name()));
    }

    @Test
    void sreSeesTheHeartbeatsOfBothServices() {
        Waits.await("the heartbeats")
                .untilAsserted(() -> assertThat(keys("sre", Topic.HOSTS))
                        .contains(HOST + "/launcher", HOST + "/artifact", HOST + "/egress"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"relay", "sre", "host:" + HOST})
    void onlyAnOrchestratorMayWriteRequests(String role) {
        assertThatThrownBy(() -> write(role, Topic.REQUESTS)).isInstanceOf(TopicAuthorizationException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orchestrator", "host:" + HOST})
    void onlyAdmissionMayWriteDecisions(String role) {
        assertThatThrownBy(() -> write(role, Topic.decisions(HOST))).isInstanceOf(TopicAuthorizationException.class);
    }

    @Test
    void hostReadsItsOwnDecisionsAndNoOtherHosts() {
        Result result = Draft.launch(client, "true").send();
        deployment.as("host:" + OTHER_HOST).createMissing(List.of(Topic.decisions(OTHER_HOST)));

        assertThat(keys("host:" + HOST, Topic.decisions(HOST))).contains(result.getId());
        assertThatThrownBy(() -> keys("host:" + OTHER_HOST, Topic.decisions(HOST)))
                .isInstanceOf(TopicAuthorizationException.class);
        assertThatThrownBy(() -> keys("host:" + HOST, Topic.decisions(OTHER_HOST)))
                .isInstanceOf(TopicAuthorizationException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slotgate.launcher." + OTHER_HOST, "slotgate.artifact." + OTHER_HOST, "slotgate.admission"})
    void hostCannotMoveAnotherServicesGroup(String group) {
        TopicPartition readable = new TopicPartition(Topic.SCHEMAS.name(), 0);
        try (Consumer<String, byte[]> member = deployment.as("host:" + HOST).member(group)) {
            member.assign(Set.of(readable));
            assertThatThrownBy(() -> member.commitSync(Map.of(readable, new OffsetAndMetadata(0))))
                    .isInstanceOf(GroupAuthorizationException.class);
        }
    }

    @Test
    void orchestratorMayLookUpTheGroupThatLibrdkafkaNeedsButNotUseIt() {
        TopicPartition readable = new TopicPartition(Topic.RESULTS.name(), 0);
        try (Consumer<String, byte[]> member = deployment.as("orchestrator").member("slotgate.orchestrator")) {
            member.assign(Set.of(readable));
            assertThat(member.committed(Set.of(readable)).get(readable)).isNull();
            assertThatThrownBy(() -> member.commitSync(Map.of(readable, new OffsetAndMetadata(0))))
                    .isInstanceOf(GroupAuthorizationException.class);
        }
    }

    @Test
    void missingRightIsNamedWithItsFix() {
        assertThatThrownBy(() -> deployment.as("relay").createMissing(List.of(Topic.RESULTS)))
                .hasMessageContainingAll(Topic.RESULTS.name(), "grant this user its role's ACLs");
    }

    @Test
    void superuserCannotLogInAtThePublishedPort() throws IOException {
        Bus bus = deployment.as("admin", deployment.superusersPassword());

        assertThatThrownBy(() -> bus.createMissing(List.of())).isInstanceOf(SaslAuthenticationException.class);
    }

    @Test
    void openConnectionEndsWithItsLogin() throws IOException {
        String user = Deployment.user(Deployment.LEAVER);
        try (Admin leaver = deployment.as(Deployment.LEAVER).admin();
                Admin superuser = deployment.superuser().admin()) {
            assertThat(Bus.await(leaver.listTopics().names())).contains(Topic.AUDIT.name());

            Bus.await(superuser
                    .alterUserScramCredentials(
                            List.of(new UserScramCredentialDeletion(user, ScramMechanism.SCRAM_SHA_512)))
                    .all());

            Waits.await("the end of the connection")
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> Bus.await(leaver.listTopics().names()))
                            .isInstanceOf(SaslAuthenticationException.class));
        }
    }

    private static Path workspace() {
        return deployment.site().workspace();
    }

    /** Without idempotence, which a user who may write nothing is refused before any topic is named. */
    private static void write(String role, Topic topic) {
        try (Producer<String, byte[]> producer = deployment
                .as(role)
                .withDefaults(Map.of("enable.idempotence", false))
                .producer()) {
            Bus.await(producer.send(new ProducerRecord<>(topic.name(), role, new byte[] {1, 2, 3})));
        }
    }

    private static List<String> keys(String role, Topic topic) {
        List<String> keys = new ArrayList<>();
        TopicScan.read(deployment.as(role), topic, record -> keys.add(record.key()));
        return keys;
    }
}
