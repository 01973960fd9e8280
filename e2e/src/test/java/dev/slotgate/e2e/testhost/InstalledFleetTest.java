package dev.slotgate.e2e.testhost;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.testhost.Guest.MIB;
import static dev.slotgate.e2e.testhost.Guest.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Runs the commands of docs/guides/deploy.md as they stand there: the hub under Docker, and a host from the Debian package. */
@OnTestHost
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstalledFleetTest {
    private static final Path WORKSPACE = Path.of("/srv/agents/workspace");
    private static final Path ORIGIN = Path.of("/srv/origin");
    private static final String POLICY = """
            workspace: /srv/agents/workspace
            slotRoot: /srv/agents/slots
            hosts: [web1]
            service: {uid: 61000, gid: 61000}
            sharedGid: 61001
            slots:
              slot08: {user: alice, uid: 61008, gid: 61008}
            egress:
              allow: ["origin.test:8000"]
              addresses: {origin.test: 127.0.0.1}
            """;

    /** The checkout is built, Debian 12 has Compose only as a program of its own, and the guest is slow. */
    private static final String IN_THIS_GUEST = """
            export HOME=/root SLOTGATE_NO_BUILD=1 COMPOSE_HTTP_TIMEOUT=1800 DEBIAN_FRONTEND=noninteractive
            ./mvnw() { :; }
            docker() { [ "$1" = compose ] && shift && docker-compose "$@"; }
            """;

    private SlotgateClient client;

    @BeforeAll
    void followTheGuide() throws IOException {
        Files.writeString(Checkout.ROOT.resolve("policy.yaml"), POLICY);
        sh("""
                cp e2e/vm/docker-compose.override.yml .
                echo 127.0.0.1 hub.example.net >> /etc/hosts
                systemctl set-environment "JDK_JAVA_OPTIONS=$1"
                """, System.getProperty("slotgate.javaOpts"));
        follow("## The hub");
        follow("## The gateway");
        follow("## Logins and roles");
        sh("cp dist/target/*.deb ~root/web1.tar .");
        follow("## A host");
        sh(IN_THIS_GUEST + "docker compose exec -T kafka /opt/slotgate/enrol orchestrator test < ~/web1.password");
        awaitReady(8080, 8082, 8083, 8084, 8085);
        client = SlotgateClient.connect(new Bus(Map.of(
                "bootstrap.servers",
                "hub.example.net:9092",
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                "/etc/slotgate/ca.pem",
                "sasl.mechanism",
                "SCRAM-SHA-512",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"test\" password=\"%s\";"
                        .formatted(sh("cat ~root/web1.password")))));
    }

    @AfterAll
    void stop() {
        if (client != null) {
            client.close();
        }
        System.out.println(sh(IN_THIS_GUEST + """
                journalctl -q -u 'slotgate-*' -o cat | grep -v ' INFO ' | tail -n 60 || true
                docker compose logs --no-color | grep -E 'WARN|ERROR|Exception' | tail -n 30 || true
                docker compose down -v -t 0
                """));
    }

    @Test
    void launchRunsAsItsSlotAndItsDenialReachesTheHub() throws IOException {
        Path ungranted = Tree.file(WORKSPACE.resolve("ungranted"), Owner.SHARED, "0644", "text");
        String mounts = Files.readString(Path.of("/proc/1/mountinfo"));

        Result result = step("id -u; cat " + ungranted + " || true").send();

        assertResult(result).succeeded().printed("61008\n");
        assertThat(Files.readString(Path.of("/proc/1/mountinfo"))).isEqualTo(mounts);
        String token = sh("cat deploy/site/audit/token");
        Waits.await("the denial in the audit trail")
                .until(() -> Http.get(URI.create("http://127.0.0.1:8080/api/denials"), token)
                        .body()
                        .contains(result.getId()));
    }

    @Test
    void gatewayTakesRequestsOnlyOverTls() {
        String post = """
        curl -sS --cacert deploy/site/gateway/certificate.pem -H "Authorization: Bearer $(cat ~root/ci.token)" \\
            -d '{"kind": "launch", "id": "over-http", "command": ["id", "-u"]}' $1/v1/requests
        """;

        assertThat(sh(post, "http://127.0.0.1:8085")).contains("TLS_REQUIRED");
        Waits.await("the result").until(() -> sh(post, "https://127.0.0.1:8443").contains("\"stdout\":\"61008"));
    }

    @Test
    void stepPastItsCapLeavesTheUnitRunning() {
        String launcher = property("MainPID");

        Result result = step(Guest.hold(100, ""))
                .with(fields -> fields.setLimits(Limits.newBuilder()
                        .setMemoryBytes(32 * MIB)
                        .setCpus(1.0)
                        .build()))
                .send();

        assertResult(result).failed(Code.OUT_OF_MEMORY);
        assertResult(step("cat /proc/self/cgroup").send()).succeeded();
        assertThat(Guest.stepCgroups()).hasSize(2).allMatch(path -> path.contains("/slotgate-launcher.service/"));
        assertThat(property("MainPID")).isEqualTo(launcher);
    }

    @Test
    void stepReachesItsDestination() {
        Tree.file(Tree.folder(ORIGIN, Owner.ROOT, "0755").resolve("hello"), Owner.ROOT, "0644", "hello");
        try (Child server = Command.of("python3", "-um", "http.server", "-b", "127.0.0.1")
                .in(ORIGIN)
                .start()) {
            server.awaitOutput(Pattern.compile("Serving"));

            Result result = step("curl -sS http://origin.test:8000/hello")
                    .with(fields -> fields.setEgress(List.of("origin.test:8000")))
                    .send();

            assertResult(result).succeeded().printed("hello");
        }
    }

    @Test
    void screenshotIsPublished() throws IOException {
        byte[] image = Pictures.noise(16);
        try (Connection tab = new Connection(client, "alice", "tab")) {
            Connection.stage(tab.open().resolve("shot.png"), image);

            assertResult(tab.publish("shot.png", "shots/shot.png")
                            .write("shots")
                            .send())
                    .succeeded();
        }
        assertThat(WORKSPACE.resolve("shots/shot.png")).hasBinaryContent(image);
    }

    @Test
    void installedCommandFindsNoFault() {
        assertThat(sh(block("### Checking a host") + "slotgate ps")).contains("memoryBytes and cpus can be enforced");
    }

    @Test
    void killedLauncherComesBackRunsNothingTwiceAndLeavesNothing() throws IOException {
        String mounts = Files.readString(Path.of("/proc/1/mountinfo"));
        Draft step = step("echo ran >> began; sleep 3600");
        CompletableFuture<Result> result = begin(step);

        sh("kill -9 $1", property("MainPID"));

        assertThat(result.join().getStatus()).isEqualTo(Status.INTERRUPTED);
        assertThat(step.send().getStatus()).isEqualTo(Status.INTERRUPTED);
        assertThat(folderOf(step).resolve("began")).hasContent("ran");
        assertThat(sh("pgrep -u 61008 || true")).isEmpty();
        assertResult(step("true").send()).succeeded();
        assertThat(Guest.stepCgroups()).hasSize(2);
        assertThat(Files.readString(Path.of("/proc/1/mountinfo"))).isEqualTo(mounts);
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void stopLetsARunningStepFinish() throws IOException {
        Draft step = step("touch began; while [ -e began ]; do sleep 0.2; done; echo finished");
        CompletableFuture<Result> result = begin(step);

        sh("systemctl stop --no-block slotgate-launcher");
        Waits.await("the drain")
                .until(() -> sh("journalctl -u slotgate-launcher").contains("Draining running=1"));
        Files.delete(folderOf(step).resolve("began"));

        assertResult(result.join()).succeeded().printed("finished\n");
        Waits.await("the stop").until(() -> property("ActiveState").equals("inactive"));
        assertThat(property("Result")).isEqualTo("success");
        assertThat(Guest.stepCgroups()).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void upgradeKeepsTheLedgerAndRemovalKeepsTheUsersFiles() {
        sh("systemctl start slotgate-launcher");
        Draft step = step("echo ran >> began");
        Result before = step.send();

        sh(IN_THIS_GUEST + "apt-get install -qq --reinstall ./slotgate_amd64.deb");

        assertThat(step.send()).isEqualTo(before);
        sh(IN_THIS_GUEST + "apt-get remove -qq slotgate");
        assertThat(sh("pgrep -f '^/usr/bin/java.* /opt/slotgate/' || true")).isEmpty();
        assertThat(Path.of("/opt/slotgate")).doesNotExist();
        assertThat(Path.of("/var/lib/slotgate-launcher/ledger.db")).exists();
        sh(IN_THIS_GUEST + "apt-get purge -qq slotgate");
        assertThat(sh("find /var/lib /etc/systemd -maxdepth 3 -name 'slotgate-*' -not -path '/var/lib/docker/*'"))
                .isEmpty();
        assertThat(Path.of("/etc/slotgate/policy.yaml")).exists();
        assertThat(folderOf(step).resolve("began")).hasContent("ran");
    }

    private static void follow(String heading) {
        System.out.println("Following " + heading);
        sh(IN_THIS_GUEST + block(heading).replace("apt-get install", "apt-get install -qq"));
    }

    /** The first commands under a heading of the guide. */
    private static String block(String heading) {
        String guide = sh("cat docs/guides/deploy.md");
        int start = guide.indexOf("```sh\n", guide.indexOf("\n" + heading + "\n")) + "```sh\n".length();
        return guide.substring(start, guide.indexOf("```", start));
    }

    private static void awaitReady(int... ports) {
        for (int port : ports) {
            Waits.await("readiness on " + port)
                    .pollInterval(Duration.ofSeconds(2))
                    .ignoreExceptions()
                    .until(() -> Http.isReady(URI.create("http://127.0.0.1:" + port)));
        }
    }

    private static String property(String name) {
        return sh("systemctl show slotgate-launcher --value -p $1", name);
    }

    private static Path folderOf(Draft step) {
        return WORKSPACE.resolve("steps").resolve(step.id());
    }

    private static CompletableFuture<Result> begin(Draft step) {
        CompletableFuture<Result> result = step.start();
        Waits.await("the step").until(() -> Files.exists(folderOf(step).resolve("began")) || result.isDone());
        return result;
    }

    private Draft step(String script) {
        Draft step = Draft.launch(client, "sh", "-c", script).user("alice");
        return step.outputs(folderOf(step));
    }
}
