package dev.slotgate.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.bus.Bus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code ./slotgate up} on a site, as a child process, with a client connected to it. */
public final class Instance implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("slotgate ready: broker (\\S+), console (\\S+)\n");

    private final Site site;
    private final Child process;
    private final String broker;
    private final URI console;
    private final Bus bus;
    private final SlotgateClient client;

    private Instance(Site site, Child process) {
        MatchResult ready = process.awaitOutput(READY);
        this.site = site;
        this.process = process;
        this.broker = ready.group(1);
        this.console = URI.create(ready.group(2));
        try {
            this.bus = Bus.load(new SlotgateHome(site.home()).clientProperties());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.client = SlotgateClient.connect(bus);
    }

    public static Instance start(Site site) {
        return start(site, UnaryOperator.identity());
    }

    public static Instance start(Site site, UnaryOperator<Command> adjust) {
        Child process = adjust.apply(Checkout.slotgate(
                        site.home(), "up", "--policy", site.policyFile(), "--port", 0, "--http-port", 0))
                .start();
        try {
            return new Instance(site, process);
        } catch (RuntimeException | AssertionError e) {
            process.close();
            throw e;
        }
    }

    public Site site() {
        return site;
    }

    public Child process() {
        return process;
    }

    /** The broker's host and port. */
    public String broker() {
        return broker;
    }

    /** As {@code up} printed it. */
    public URI signInLink() {
        return console;
    }

    public Topics topics() {
        return new Topics(bus);
    }

    public SlotgateClient client() {
        return client;
    }

    public Command cli(Object... arguments) {
        return Checkout.slotgate(site.home(), arguments).in(site.root());
    }

    public HttpResponse<String> readiness() {
        return Http.readiness(console);
    }

    public String metrics() {
        return Http.get(console.resolve("/q/metrics")).body();
    }

    /** Changes the policy's rules, and returns once they apply. */
    public void usePolicy(String... rules) {
        site.writePolicy(rules);
        String hash = site.policy().hash();
        process.await("the new policy", () -> readiness().body().contains(hash));
    }

    public List<JsonNode> auditedDenials() {
        return cli("audit", "denials", "--json").run().orFail().jsonLines();
    }

    @Override
    public void close() {
        try (process) {
            client.close();
        }
    }
}
