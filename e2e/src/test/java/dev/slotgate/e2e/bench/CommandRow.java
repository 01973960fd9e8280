package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;

import dev.slotgate.client.SlotgateHome;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.schemas.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The whole of {@code slotgate run}, its script and build check too, against {@link OneRecord} in a plain JVM. */
final class CommandRow {
    private CommandRow() {}

    static void measure(Instance instance) throws Exception {
        instance.topics().bus().createMissing(List.of(new Topic(OneRecord.TOPIC, 1, Map.of())));
        SlotgateHome home = new SlotgateHome(instance.site().home());
        Peer slotgate = new Peer(
                        Checkout.ROOT.resolve("slotgate"),
                        "run",
                        "--user",
                        "alice",
                        "--write",
                        LaunchRows.GRANT,
                        "--",
                        "true")
                .env(SlotgateHome.VARIABLE, home.folder());
        String classPath =
                Checkout.ROOT.resolve("e2e/target/test-classes") + ":" + Checkout.ROOT.resolve("cli/target/lib/*");
        Peer minimal = new Peer(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-cp",
                classPath,
                OneRecord.class.getName(),
                home.clientProperties());
        Table.compare(
                "`slotgate run -- true`, against a minimal Kafka program",
                " ms",
                20,
                millis(slotgate::run),
                millis(minimal::run));
        Path project = Files.createDirectory(instance.site().root().resolve("personal"));
        Peer personal = new Peer(
                        Checkout.ROOT.resolve("slotgate"), "run", "--personal", "--write", project, "--", "true")
                .env(SlotgateHome.VARIABLE, home.folder());
        Table.compare(
                "A personal `run -- true`, against one on an instance",
                " ms",
                20,
                millis(personal::run),
                millis(slotgate::run));
    }
}
