package dev.slotgate.e2e.testhost;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.admin.ConfigCommand;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.tools.AclCommand;

/** Runs Kafka's tools for e2e/vm/kafka-image, all in one JVM: under emulation, each new JVM takes a minute. */
public final class KafkaToolServer {
    private KafkaToolServer() {}

    /** The arguments are two pipes: one brings a tool's name and arguments, a line each, and one takes its status. */
    public static void main(String[] pipes) throws IOException {
        AtomicInteger status = new AtomicInteger();
        Exit.setExitProcedure((code, message) -> status.accumulateAndGet(code, Math::max));
        while (true) {
            List<String> words = Files.readAllLines(Path.of(pipes[0]));
            String[] arguments = words.stream().skip(1).toArray(String[]::new);
            if (words.get(0).equals("kafka-acls.sh")) {
                AclCommand.main(arguments);
            } else {
                ConfigCommand.main(arguments);
            }
            Files.writeString(Path.of(pipes[1]), Integer.toString(status.getAndSet(0)));
        }
    }
}
