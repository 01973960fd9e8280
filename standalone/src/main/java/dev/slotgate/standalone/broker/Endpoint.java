package dev.slotgate.standalone.broker;

import java.util.Map;

/** Where the broker listens on loopback, and the password that it demands of clients. */
public record Endpoint(int port, Secret password) {
    static final String USER = "slotgate";
    static final String LOGIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule";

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
                "PLAIN",
                "sasl.jaas.config",
                login(password) + ";");
    }

    static String login(Secret password) {
        return "%s required username=\"%s\" password=\"%s\"".formatted(LOGIN_MODULE, USER, password.text());
    }
}
