package dev.slotgate.e2e.harness;

import dev.slotgate.standalone.broker.Broker;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The embedded broker as a program of its own, so that a test can kill it and nothing else. */
final class BrokerProcess {
    static final Pattern READY = Pattern.compile("broker ready");

    private BrokerProcess() {}

    static Command command(Path folder, Endpoint clients) {
        return Checkout.java(
                        "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                        BrokerProcess.class.getName(),
                        folder,
                        clients.port())
                .env("CLASSPATH", System.getProperty("java.class.path"))
                .env("PASSWORD", clients.password().text());
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Endpoint clients = new Endpoint(Integer.parseInt(arguments[1]), new Secret(System.getenv("PASSWORD")));
        try (Broker unused = Broker.start(Files.createDirectories(Path.of(arguments[0])), clients)) {
            System.out.println(READY.pattern());
            Thread.currentThread().join();
        }
    }
}
