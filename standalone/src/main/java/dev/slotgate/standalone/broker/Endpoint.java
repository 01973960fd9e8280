package dev.slotgate.standalone.broker;

import java.util.Map;

/** Where the broker listens on loopback, and the password that it demands of clients. */
public record Endpoint(int port, Secret password) {
    static final String USER = "slotgate";

    /** With PLAIN, a client that reconnects during an outage would hand the password to whoever took the port. */
    static final String MECHANISM = "SCRAM-SHA-256";

    public String address() {
        return Ports.LOOPBACK + ":" + port;
    }

    public Map<String, String> clientSettings() {
        return Map.of(
                "bootstrap.servers",
                address(),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                MECHANISM,
                "sasl.jaas.config",
                login());
    }

    String login() {
        return "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";"
                .formatted(USER, password.text());
    }
}
