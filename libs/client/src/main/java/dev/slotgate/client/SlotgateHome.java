package dev.slotgate.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The state folder of an instance, and the files in it through which other programs find that instance. */
public record SlotgateHome(Path folder) {
    public static final String VARIABLE = "SLOTGATE_HOME";

    /** {@code SLOTGATE_HOME}; else {@code /var/lib/slotgate} for root, and the XDG state folder for others. */
    public static SlotgateHome locate() {
        String named = variable(VARIABLE);
        if (!named.isEmpty()) {
            return new SlotgateHome(Path.of(named).toAbsolutePath().normalize());
        }
        if (isRoot()) {
            return new SlotgateHome(Path.of("/var/lib/slotgate"));
        }
        String state = variable("XDG_STATE_HOME");
        String home = variable("HOME").isEmpty() ? System.getProperty("user.home") : variable("HOME");
        return new SlotgateHome(
                state.startsWith("/") ? Path.of(state, "slotgate") : Path.of(home, ".local", "state", "slotgate"));
    }

    /** Kafka settings, for the folder's owner only. */
    public Path clientProperties() {
        return folder.resolve("client.properties");
    }

    /** Locked by {@code slotgate up} for as long as it runs. Absent where the broker is somebody else's. */
    public Path instanceLock() {
        return folder.resolve("instance.lock");
    }

    /** One line: where audit-svc listens. Written last, when the instance is ready. */
    public Path consoleUrl() {
        return folder.resolve("console.url");
    }

    /** The policy of an instance that is given no other. */
    public Path starterPolicy() {
        return folder.resolve("policy.yaml");
    }

    /** One line: the policy file that {@code slotgate up} last followed. */
    public Path policyPath() {
        return folder.resolve("policy.path");
    }

    /** One line: the bearer token of the console and its API. */
    public Path token() {
        return folder.resolve("token");
    }

    /** The hashes of the gateway's tokens. */
    public Path gatewayTokens() {
        return folder.resolve("gateway-tokens");
    }

    /** The state folder of the instance's launcher, which holds its socket. */
    public Path launcherState() {
        return folder.resolve("launcher");
    }

    /** The working folder of the instance's second process, which holds its sockets. */
    public Path unprivileged() {
        return folder.resolve("unprivileged");
    }

    private static boolean isRoot() {
        try {
            return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot tell who is calling: set " + VARIABLE, e);
        }
    }

    private static String variable(String name) {
        return System.getenv().getOrDefault(name, "");
    }
}
