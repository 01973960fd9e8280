package dev.slotgate.e2e.deployment;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.standalone.broker.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Moves a deployment's paths into one folder, and its addresses to free ports on loopback. */
final class Layout {
    private static final Pattern PORT = Pattern.compile("\\b(808|909|844)\\d\\b");
    private static final Pattern OWN_PATH = Pattern.compile("(?<=^|=)/(etc|opt|var/lib)/slotgate");

    private final Path root;
    private final Map<String, Integer> ports = new HashMap<>();

    /** Below the range that connections draw from, so that none takes a port before its service does. */
    private int nextPort = ThreadLocalRandom.current().nextInt(10_000, 32_000);

    /** Copies the deployment's files, and runs {@code deploy/init} among them. */
    Layout(Path root) throws IOException {
        this.root = root;
        Command.of("cp", "-R", "--parents", "docker-compose.yml", "deploy/init", "deploy/init-gateway", "deploy/kafka")
                .arguments(
                        "admission-svc/Dockerfile",
                        "audit-svc/Dockerfile",
                        "gateway-svc/Dockerfile",
                        Files.createDirectory(project()))
                .in(Checkout.ROOT)
                .run()
                .orFail();
        // As in a checkout that was made, and is used, under umask 027.
        Command.of("sh", "-c", "umask 027; chmod -R o= deploy; deploy/init")
                .in(project())
                .run()
                .orFail();
    }

    /** The folder of {@code docker-compose.yml}. */
    Path project() {
        return root.resolve("project");
    }

    /** Where an absolute path of a host is. */
    Path path(String absolute) {
        return Path.of(root + absolute);
    }

    String onHost(String word) {
        if (word.equals("/usr/bin/java")) {
            return System.getProperty("java.home") + "/bin/java";
        }
        return OWN_PATH.matcher(withLocalPorts(word)).replaceFirst(Matcher.quoteReplacement(root.toString()) + "$0");
    }

    String withLocalPorts(String text) {
        return PORT.matcher(text.replace("0.0.0.0", Ports.LOOPBACK).replace("kafka:", "localhost:"))
                .replaceAll(port -> Integer.toString(port(port.group())));
    }

    private synchronized int port(String stated) {
        return ports.computeIfAbsent(stated, unused -> {
            try {
                return Ports.prefer(nextPort++);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
