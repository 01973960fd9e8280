package dev.slotgate.cli.clients;

import dev.slotgate.cli.Fault;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/**
 * Says a Java client's connection settings in librdkafka's words. A security setting without an equal is a
 * {@link Fault}, since leaving it out could weaken the connection. No fault quotes a secret.
 */
final class Librdkafka {
    private static final String JAAS = "sasl.jaas.config";
    private static final List<String> ALIKE = List.of(
            "bootstrap.servers",
            "client.id",
            "client.rack",
            "security.protocol",
            "sasl.mechanism",
            "sasl.kerberos.service.name",
            "ssl.key.password");

    /** {@code leftOut} names the settings that only tune the Java client. */
    record Translation(Map<String, String> settings, List<String> leftOut) {}

    private final Map<String, String> unread;
    private final Map<String, String> settings = new TreeMap<>();

    private Librdkafka(Map<String, String> java) {
        this.unread = new TreeMap<>(java);
    }

    static Translation translate(Map<String, String> java) {
        return new Librdkafka(java).translation();
    }

    /** The format of kcat's -F, which has no escapes. */
    static List<String> lines(Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (value.contains("\n") || value.contains("\r")) {
                throw new Fault(name + " spans lines, which this format cannot hold: use --json");
            }
        });
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    private Translation translation() {
        ALIKE.forEach(name -> rename(name, name));
        login();
        trustStore();
        keyStore();
        hostNameCheck();
        for (String name : unread.keySet()) {
            if (name.matches("(ssl|sasl|security)\\..*|config\\.providers")) {
                throw cannotTake(name, "remove it, or write this client's settings yourself");
            }
        }
        return new Translation(settings, List.copyOf(unread.keySet()));
    }

    private void login() {
        String jaas = unread.remove(JAAS);
        if (jaas == null) {
            return;
        }
        AppConfigurationEntry entry = parse(jaas);
        String module = entry.getLoginModuleName();
        switch (module.substring(module.lastIndexOf('.') + 1)) {
            case "PlainLoginModule", "ScramLoginModule" ->
                options(entry, Map.of("username", "sasl.username", "password", "sasl.password"));
            case "Krb5LoginModule" ->
                options(entry, Map.of("principal", "sasl.kerberos.principal", "keyTab", "sasl.kerberos.keytab"));
            default -> throw cannotTake("the login module " + module, "use SCRAM, PLAIN or Kerberos");
        }
        if (Boolean.parseBoolean(String.valueOf(entry.getOptions().get("tokenauth")))) {
            throw cannotTake("a delegation token", "give this client a SCRAM user of its own");
        }
    }

    private static AppConfigurationEntry parse(String jaas) {
        try {
            return JaasContext.loadClientContext(Map.of(JAAS, new Password(jaas)))
                    .configurationEntries()
                    .get(0);
        } catch (IllegalArgumentException | KafkaException mayQuoteThePassword) {
            throw new Fault(JAAS + " is not of the form: MODULE required username=\"...\" password=\"...\";");
        }
    }

    private void options(AppConfigurationEntry entry, Map<String, String> names) {
        names.forEach((option, name) -> {
            if (entry.getOptions().get(option) instanceof String value) {
                settings.put(name, value);
            }
        });
    }

    private void trustStore() {
        String type = take("ssl.truststore.type", "JKS");
        rename("ssl.truststore.certificates", "ssl.ca.pem");
        if (rename("ssl.truststore.location", "ssl.ca.location") && !type.equalsIgnoreCase("PEM")) {
            throw cannotTake(
                    "a " + type + " trust store",
                    "export it with 'keytool -list -rfc -keystore " + settings.get("ssl.ca.location")
                            + " > ca.pem', name that as ssl.truststore.location, set ssl.truststore.type=PEM,"
                            + " and remove ssl.truststore.password");
        }
    }

    private void keyStore() {
        String type = take("ssl.keystore.type", "JKS");
        rename("ssl.keystore.key", "ssl.key.pem");
        rename("ssl.keystore.certificate.chain", "ssl.certificate.pem");
        String location = unread.remove("ssl.keystore.location");
        if (location == null) {
            return;
        }
        if (type.equalsIgnoreCase("PEM")) {
            settings.put("ssl.certificate.location", location);
            settings.put("ssl.key.location", location);
        } else if (type.equalsIgnoreCase("PKCS12")) {
            settings.put("ssl.keystore.location", location);
            rename("ssl.keystore.password", "ssl.keystore.password");
        } else {
            throw cannotTake(
                    "a " + type + " key store",
                    "convert it with 'keytool -importkeystore -srckeystore " + location
                            + " -destkeystore client.p12 -deststoretype PKCS12', name that as ssl.keystore.location,"
                            + " and set ssl.keystore.type=PKCS12");
        }
    }

    /** Always stated for TLS, because librdkafka before 2.0 checks no host name unless it is told to. */
    private void hostNameCheck() {
        String name = "ssl.endpoint.identification.algorithm";
        String algorithm = take(name, "https");
        if (settings.getOrDefault("security.protocol", "").matches("(?i).*SSL")) {
            settings.put(name, algorithm.isEmpty() ? "none" : algorithm);
        }
    }

    private String take(String name, String usual) {
        String value = unread.remove(name);
        return value == null ? usual : value;
    }

    private boolean rename(String java, String name) {
        String value = unread.remove(java);
        if (value != null) {
            settings.put(name, value);
        }
        return value != null;
    }

    private static Fault cannotTake(String what, String fix) {
        return new Fault("librdkafka cannot take " + what + ": " + fix);
    }
}
