package dev.slotgate.e2e.harness;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.events.Scope;
import dev.slotgate.schemas.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One owner's browser connection: the requests about its scope, which closing closes. */
public record Connection(SlotgateClient client, String user, String name) implements AutoCloseable {
    /** A slot's holder where there can be one. */
    public static final String USER = Owner.isRoot() ? "alice" : "carol";

    public static Connection of(Scenario scenario, String name) {
        return new Connection(scenario.instance().client(), USER, scenario.name() + "-" + name);
    }

    public Draft opening(String transport) {
        return on(Draft.of(client, Kind.OPEN_SCOPE)).with(fields -> fields.setTransport(transport));
    }

    /** Opens or renews the scope, without taking headless capacity, and returns its staging folder. */
    public Path open() {
        return Path.of(opened(opening("extension")).getStagingDir());
    }

    public static Scope opened(Draft opening) {
        return assertResult(opening.send()).succeeded().actual().getScope();
    }

    /** Gives the request this owner and connection. */
    public Draft on(Draft request) {
        return request.user(user).with(fields -> fields.setConnection(name));
    }

    /** A request that still needs its write grant. */
    public Draft publish(Object source, Object destination) {
        return on(Draft.of(client, Kind.PUBLISH))
                .with(fields -> fields.setSource(source.toString()).setDestination(destination.toString()));
    }

    /** Leaves a file as a browser would. */
    public static Path stage(Path file, byte[] content) throws IOException {
        return Tree.set(Files.write(file, content), Owner.isRoot() ? Owner.SLOT08 : Owner.CALLER, "0660");
    }

    @Override
    public void close() {
        on(Draft.of(client, Kind.CLOSE_SCOPE)).send();
    }
}
