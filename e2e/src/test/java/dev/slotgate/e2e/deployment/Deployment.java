package dev.slotgate.e2e.deployment;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.keys.GatewayToken;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.standalone.broker.Secret;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** Follows docs/guides/deploy.md on this machine: the broker, the roles, the compose file's services and one host's units. */
final class Deployment implements AutoCloseable {
    static final String HOST = "local";

    /** It runs no service. Its name starts with the other's, as a prefixed ACL would get wrong. */
    static final String OTHER_HOST = "local2";

    /** A role whose login a test removes. */
    static final String LEAVER = "host:leaver";

    private static final List<String> ROLES =
            List.of("orchestrator", "relay", "sre", "host:" + HOST, "host:" + OTHER_HOST, LEAVER);

    private final Site site = new Site();
    private final Secret password = Secret.generate();
    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private Layout layout;

    void start() throws IOException {
        layout = new Layout(site.root());
        install();
        running.push(SecuredBroker.start(layout));
        enrol();
        container("admission").run();
        List.of(container("audit"), container("gateway")).forEach(Runnable::run);
        List.of(unit("egress", "8084"), unit("launcher", "8082"), unit("artifact", "8083"))
                .forEach(Runnable::run);
    }

    Site site() {
        return site;
    }

    /** The broker as a user of this role sees it from outside. */
    Bus as(String role) {
        return as(user(role), password.text());
    }

    Bus as(String user, String itsPassword) {
        return new Bus(Map.of(
                "bootstrap.servers",
                broker(),
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                made("ca.pem").toString(),
                "sasl.mechanism",
                "SCRAM-SHA-512",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";"
                        .formatted(user, itsPassword)));
    }

    /** At the port that does not leave the broker's container. */
    Bus superuser() throws IOException {
        return new Bus(Map.of(
                "bootstrap.servers",
                layout.withLocalPorts("127.0.0.1:9091"),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "%s required username=\"admin\" password=\"%s\";"
                        .formatted(PlainLoginModule.class.getName(), superusersPassword())));
    }

    String superusersPassword() throws IOException {
        return new ComposeService(layout, "kafka").environment().get("SLOTGATE_KAFKA_ADMIN_PASSWORD");
    }

    String audit(String path) throws IOException {
        return Http.get(
                        address("8080").resolve(path),
                        Files.readString(made("audit/token")).strip())
                .body();
    }

    /** Gives the hub and the host these rules. */
    void usePolicy(String... rules) throws IOException {
        site.writePolicy(rules);
        for (Path copy : List.of(made("admission/policy.yaml"), layout.path("/etc/slotgate/policy.yaml"))) {
            Files.write(copy, Files.readAllBytes(site.policyFile()));
        }
        String hash = site.policy().hash();
        Waits.await("the new policy")
                .until(() -> Stream.of("8081", "8082")
                        .allMatch(port -> Http.readiness(address(port)).body().contains(hash)));
    }

    /** Adds a token, and posts with it over TLS. Returns the answer's body. */
    String postToGateway(String user, String request) throws IOException {
        String token = GatewayToken.create(made("gateway/tokens"), user, List.of(user));
        return Waits.await("the token")
                .until(
                        () -> Command.of(
                                        "curl",
                                        "-sS",
                                        "--cacert",
                                        made("gateway/certificate.pem"),
                                        "-H",
                                        "Authorization: Bearer " + token,
                                        "-d",
                                        request,
                                        layout.withLocalPorts("https://localhost:8443/v1/requests"))
                                .run()
                                .orFail()
                                .stdout(),
                        body -> !body.contains("UNAUTHORIZED"));
    }

    String egressMetrics() {
        return Http.get(address("8084").resolve("/q/metrics")).body();
    }

    private void install() throws IOException {
        Path etc = Files.createDirectories(layout.path("/etc/slotgate"));
        SigningKey.loadOrCreate(made("admission/signing.pem")).trustIn(etc.resolve("trusted"));
        Files.copy(site.policyFile(), made("admission/policy.yaml"));
        Files.copy(site.policyFile(), etc.resolve("policy.yaml"));
        Files.copy(made("ca.pem"), etc.resolve("ca.pem"));
        Files.createDirectories(layout.path("/var/lib"));
        Path opt = Files.createDirectories(layout.path("/opt/slotgate"));
        for (String module :
                List.of("admission-svc", "audit-svc", "gateway-svc", "launcher-svc", "artifact-svc", "egress-svc")) {
            Command.of("cp", "-R", Checkout.ROOT.resolve(module + "/target/quarkus-app"), opt.resolve(module))
                    .run()
                    .orFail();
        }
        Command.of("chmod", "-R", "a+rX", layout.path("/etc"), layout.path("/opt"), layout.path("/var"))
                .run()
                .orFail();
    }

    private void enrol() throws IOException {
        KafkaTools tools = new KafkaTools(layout.path("/kafka-bin"));
        ComposeService enrol = new ComposeService(layout, "enrol");
        List<Command> commands =
                new ArrayList<>(List.of(Command.of(enrol.command().toArray())));
        for (String role : ROLES) {
            commands.add(Command.of(layout.project().resolve("deploy/kafka/enrol"), role, user(role))
                    .stdin(password.text()));
        }
        for (Command command : commands) {
            enrol.environment().forEach(command::env);
            tools.run(command);
        }
    }

    /** Starts a service of the compose file, and returns the wait for its health check. */
    private Runnable container(String name) throws IOException {
        ComposeService service = new ComposeService(layout, name);
        Command command = Command.of(service.entryPoint().toArray()).in(site.root());
        Command health = Command.of(service.healthCheck().toArray());
        service.environment().forEach(command::env);
        service.environment().forEach(health::env);
        return service(command, () -> health.run().code() == 0);
    }

    private Runnable unit(String name, String port) throws IOException {
        Map<String, String> blanks = Map.of("<HOST>", HOST, "<BROKER>", broker(), "<PASSWORD>", password.text());
        return service(new UnitFile(name).command(layout, blanks), () -> Http.isReady(address(port)));
    }

    private Runnable service(Command command, Callable<Boolean> ready) {
        Child child = command.env("JDK_JAVA_OPTIONS", System.getProperty("slotgate.javaOpts", ""))
                .start();
        running.push(child);
        return () -> child.await("readiness", ready);
    }

    static String user(String role) {
        return role.replace(':', '-');
    }

    private Path made(String file) {
        return layout.project().resolve("deploy/site").resolve(file);
    }

    private String broker() {
        return layout.withLocalPorts("localhost:9092");
    }

    private URI address(String port) {
        return URI.create(layout.withLocalPorts("http://127.0.0.1:" + port));
    }

    @Override
    public void close() throws Exception {
        try (site) {
            while (!running.isEmpty()) {
                running.pop().close();
            }
        }
    }
}
