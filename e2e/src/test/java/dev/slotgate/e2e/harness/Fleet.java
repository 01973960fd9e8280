package dev.slotgate.e2e.harness;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Ports;
import dev.slotgate.standalone.broker.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A broker and any number of services, each a process of its own that is set up by environment alone. The first call
 * for a node defines it, and later ones return the same. The hosts share one site's folders, but no state.
 */
public final class Fleet implements AutoCloseable {
    private final Site site = new Site();
    private final Secret token = Secret.generate();
    private final Endpoint kafka = new Endpoint(freePort(), Secret.generate());
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private SlotgateClient client;

    /** Starts nothing yet. The policy names these hosts. */
    public Fleet(String... hosts) {
        site.useHosts(hosts);
        Tree.file(tokenFile(), Owner.CALLER, "0600", token.text());
        try {
            SigningKey.loadOrCreate(signingKey()).trustIn(trustedKeys());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the broker, then all the services defined so far, and returns when they are ready. */
    public Fleet start() {
        broker().start().awaitReady();
        services().forEach(Node::start);
        services().forEach(Node::awaitReady);
        return this;
    }

    public Node broker() {
        return nodes.computeIfAbsent(
                "broker", name -> new Node(name, BrokerProcess.command(stateOf(name), kafka), null));
    }

    public Node admission(String instance) {
        return service(
                "admission",
                instance,
                command -> command.env("SLOTGATE_POLICY", site.policyFile())
                        .env("SLOTGATE_ADMISSION_SIGNING_KEY", signingKey())
                        .env("SLOTGATE_ADMISSION_INSTANCE", instance));
    }

    public Node launcher(String host) {
        return service("launcher", host, command -> onHost(command, host));
    }

    public Node artifact(String host) {
        return service("artifact", host, command -> onHost(command, host));
    }

    public Node audit() {
        return service(
                "audit",
                "store",
                command -> command.env("SLOTGATE_AUDIT_TOKEN_FILE", tokenFile())
                        .env("SLOTGATE_AUDIT_STATE", stateOf("audit-store")));
    }

    public Node gateway(String instance) {
        return service("gateway", instance, command -> command.env("SLOTGATE_GATEWAY_TOKENS", gatewayTokens()));
    }

    public Path gatewayTokens() {
        return site.root().resolve("gateway-tokens");
    }

    public List<Node> services() {
        return nodes.values().stream().filter(node -> node.address() != null).toList();
    }

    public Site site() {
        return site;
    }

    public Path signingKey() {
        return site.root().resolve("signing.pem");
    }

    public Path trustedKeys() {
        return site.root().resolve("trusted");
    }

    /** The state folder of the node of this name, such as {@code launcher-east}. */
    public Path stateOf(String node) {
        return site.root().resolve(node);
    }

    public Endpoint kafka() {
        return kafka;
    }

    public Bus bus() {
        return new Bus(kafka.clientSettings());
    }

    public Topics topics() {
        return new Topics(bus());
    }

    public synchronized SlotgateClient client() {
        if (client == null) {
            client = SlotgateClient.connect(bus());
        }
        return client;
    }

    /** Calls audit-svc's API with its token. */
    public HttpResponse<String> api(String pathAndQuery) {
        return Http.get(audit().address().resolve(pathAndQuery), token.text());
    }

    public String logs() {
        return nodes.values().stream().map(Node::log).collect(Collectors.joining("\n"));
    }

    @Override
    public void close() {
        try (site) {
            if (client != null) {
                client.close();
            }
            nodes.values().forEach(Node::kill);
        }
    }

    private Path tokenFile() {
        return site.root().resolve("token");
    }

    private Command onHost(Command command, String host) {
        return command.env("SLOTGATE_HOST", host)
                .env("SLOTGATE_POLICY", site.policyFile())
                .env("SLOTGATE_TRUSTED_KEYS", trustedKeys())
                .env("SLOTGATE_LAUNCHER_STATE", stateOf("launcher-" + host))
                .env("SLOTGATE_ARTIFACT_STATE", stateOf("artifact-" + host));
    }

    private Node service(String role, String instance, UnaryOperator<Command> settings) {
        return nodes.computeIfAbsent(role + "-" + instance, name -> {
            int port = freePort();
            Command command = settings.apply(Checkout.service(role + "-svc"))
                    .env("LANG", "C")
                    .env("QUARKUS_HTTP_HOST", Ports.LOOPBACK)
                    .env("QUARKUS_HTTP_PORT", port)
                    .in(site.root());
            kafka.clientSettings()
                    .forEach((key, value) ->
                            command.env("KAFKA_" + key.replace('.', '_').toUpperCase(Locale.ROOT), value));
            return new Node(name, command, URI.create("http://" + Ports.LOOPBACK + ":" + port));
        });
    }

    private static int freePort() {
        try {
            return Ports.prefer(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
