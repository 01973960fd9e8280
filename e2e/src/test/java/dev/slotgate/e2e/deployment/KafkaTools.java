package dev.slotgate.e2e.deployment;

import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kafka.admin.ConfigCommand;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.tools.AclCommand;

/**
 * Gives a script Kafka's own tools, under their usual names. Each call is carried out in this JVM while the script
 * waits: a JVM for each of two dozen calls would take longer than all the rest.
 */
final class KafkaTools {
    private static final Map<String, Consumer<String[]>> TOOLS =
            Map.of("kafka-acls.sh", AclCommand::main, "kafka-configs.sh", ConfigCommand::main);

    private final Path folder;

    KafkaTools(Path folder) throws IOException {
        this.folder = Files.createDirectory(folder);
        String relay = """
                #!/bin/sh
                cd "${0%/*}" && printf '%s\\n' "${0##*/}" "$@" >draft && mv draft call || exit
                while [ -e call ]; do sleep 0.02; done
                """;
        TOOLS.keySet().forEach(name -> Tree.file(folder.resolve(name), Owner.CALLER, "0755", relay));
    }

    /** Fails if the script or any tool that it calls does. */
    void run(Command script) {
        Path call = folder.resolve("call");
        try (Child child = script.env("PATH", folder + ":/usr/bin:/bin").start()) {
            child.await("the script's end", () -> {
                if (Files.exists(call)) {
                    carryOut(Files.readAllLines(call));
                    Files.delete(call);
                }
                return !child.isAlive();
            });
            child.awaitExit().orFail();
        }
    }

    private static void carryOut(List<String> words) {
        PrintStream stdout = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        Exit.setExitProcedure((code, message) -> {
            if (code != 0) {
                throw new AssertionError(words + " exited with " + code + "\n" + printed);
            }
        });
        try {
            TOOLS.get(words.get(0)).accept(words.stream().skip(1).toArray(String[]::new));
        } finally {
            Exit.resetExitProcedure();
            System.setOut(stdout);
        }
    }
}
