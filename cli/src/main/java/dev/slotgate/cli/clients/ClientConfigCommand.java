package dev.slotgate.cli.clients;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "client-config",
        description = {
            "Print the Kafka settings that a client needs.",
            "They hold the broker's password: keep them private.%n"
        },
        footer = {"%nExample:", "  (umask 077; slotgate client-config --format librdkafka > kafka.conf)"})
public final class ClientConfigCommand implements Callable<Integer> {
    private static final String MECHANISM = "sasl.mechanism";

    enum Format {
        JAVA,
        LIBRDKAFKA
    }

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "java (the default), or librdkafka for kcat, Python, Go and others.")
    Format format = Format.JAVA;

    @Option(names = "--json", description = "Print the settings as one JSON object.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        SlotgateHome home = SlotgateHome.locate();
        String text = read(home);
        Map<String, String> settings = parse(text);
        if (format == Format.LIBRDKAFKA) {
            allowForOldLibrdkafka(settings, home);
            settings = translate(settings);
        }
        if (json) {
            out.println(new ObjectMapper().writeValueAsString(settings));
        } else if (format == Format.JAVA) {
            text.lines().forEach(out::println);
        } else {
            Librdkafka.lines(settings).forEach(out::println);
        }
        return ExitCode.OK;
    }

    /** Kafka 4 rejects the SCRAM of librdkafka before 2.6.1, so the embedded broker takes PLAIN as well. */
    private void allowForOldLibrdkafka(Map<String, String> settings, SlotgateHome home) {
        String mechanism = settings.getOrDefault(MECHANISM, "");
        if (!mechanism.startsWith("SCRAM")) {
            return;
        }
        PrintWriter err = spec.commandLine().getErr();
        if (Files.exists(home.instanceLock())) {
            settings.put(MECHANISM, "PLAIN");
            err.println("slotgate: with librdkafka 2.6.1 or later, change PLAIN to " + Text.printable(mechanism)
                    + ", which never sends the password");
        } else {
            err.println("slotgate: SCRAM with Kafka 4 needs librdkafka 2.6.1 or later");
        }
    }

    private Map<String, String> translate(Map<String, String> java) {
        Librdkafka.Translation translation = Librdkafka.translate(java);
        if (!translation.leftOut().isEmpty()) {
            spec.commandLine()
                    .getErr()
                    .println("slotgate: left out, as they are not about the connection: "
                            + Text.printable(String.join(", ", translation.leftOut())));
        }
        return translation.settings();
    }

    private static String read(SlotgateHome home) {
        try {
            return Files.readString(home.clientProperties());
        } catch (NoSuchFileException e) {
            throw new Fault(home.clientProperties() + " does not exist: 'slotgate up' writes it, or set "
                    + SlotgateHome.VARIABLE + " to an instance's state folder");
        } catch (IOException e) {
            throw new Fault("cannot read " + home.clientProperties(), e);
        }
    }

    private static Map<String, String> parse(String text) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        Map<String, String> settings = new TreeMap<>();
        properties
                .stringPropertyNames()
                .forEach(name -> settings.put(name, properties.getProperty(name).strip()));
        return settings;
    }
}
