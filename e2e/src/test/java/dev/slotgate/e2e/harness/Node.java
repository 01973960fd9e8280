package dev.slotgate.e2e.harness;

import java.net.URI;
import java.net.http.HttpResponse;

/** One process of a {@link Fleet}, which may be killed and started again with the same settings and state. */
public final class Node {
    private final String name;
    private final Command command;
    private final URI address;
    private final StringBuilder earlierLogs = new StringBuilder();
    private Child process;

    /** The broker has no HTTP address. */
    Node(String name, Command command, URI addressOrNull) {
        this.name = name;
        this.command = command;
        this.address = addressOrNull;
    }

    /** A change to it counts from the next start. */
    public Command command() {
        return command;
    }

    public Child process() {
        return process;
    }

    public URI address() {
        return address;
    }

    /** Returns at once, so that several can start side by side. */
    public Node start() {
        kill();
        process = command.start();
        return this;
    }

    public Node awaitReady() {
        if (address == null) {
            process.awaitOutput(BrokerProcess.READY);
        } else {
            process.await("the readiness of " + name, () -> Http.isReady(address));
        }
        return this;
    }

    public HttpResponse<String> get(String path) {
        return Http.get(address.resolve(path));
    }

    /** Sends SIGKILL to this process alone, and waits for its end. */
    public void kill() {
        if (process != null) {
            process.crash();
            earlierLogs.append(process.log());
            process.close();
            process = null;
        }
    }

    /** The output of every run so far. */
    public String log() {
        return earlierLogs + (process == null ? "" : process.log());
    }

    @Override
    public String toString() {
        return name;
    }
}
