package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;

import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.SlotgateSession;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Commands within one launch, and a call of tmux. */
final class SessionRows {
    private static final int COMMANDS = 5000;

    private SessionRows() {}

    static void measure(Instance instance) throws Exception {
        Supplier<Draft> launch =
                () -> Draft.launch(instance.client(), "/bin/true").user("alice").write(LaunchRows.GRANT);
        try (SlotgateSession box =
                instance.client().session(launch.get().build()).join()) {
            Table.Work command =
                    () -> LaunchRows.requireSuccess(box.run("/bin/true").join());
            Table.compare(
                    "A command within a launch, against a new launch",
                    " ms",
                    500,
                    millis(command),
                    millis(() -> LaunchRows.requireSuccess(launch.get().send())));
            long pidOne = ProcessHandle.of(instance.process().pid())
                    .orElseThrow()
                    .descendants()
                    .filter(process -> process.info().commandLine().orElse("").endsWith("sleep infinity"))
                    .findFirst()
                    .flatMap(ProcessHandle::parent)
                    .orElseThrow()
                    .pid();
            List<Footprint> early = List.of(Footprint.of(instance), Footprint.of(pidOne));
            for (int i = 0; i < COMMANDS; i++) {
                command.run();
            }
            compare("The instance", Footprint.of(instance), early.get(0));
            compare("The sandbox's PID 1", Footprint.of(pidOne), early.get(1));
        }
        tmux(instance);
    }

    private static void compare(String whose, Footprint late, Footprint early) {
        Table.single(whose + " after 5,000 more commands: memory", " MB", late.residentMb(), early.residentMb());
        Table.single("Its descriptors", "", late.descriptors(), early.descriptors());
    }

    private static void tmux(Instance instance) throws Exception {
        Path home = instance.site().home();
        Function<String, Peer> confined = line -> new Peer(Stream.concat(
                                Stream.of(Checkout.ROOT.resolve("slotgate"), "tmux", "--user", "alice"),
                                Stream.of(line.split(" ")))
                        .toArray())
                .env(SlotgateHome.VARIABLE, home);
        Function<String, Peer> plain = line -> new Peer(Stream.concat(
                        Stream.of("tmux", "-S", instance.site().root().resolve("tmux")), Stream.of(line.split(" ")))
                .toArray());
        try {
            confined.apply("new -d -s a cat").run();
            plain.apply("new -d -s a cat").run();
            Table.compare(
                    "`slotgate tmux capture-pane`, against plain tmux",
                    " ms",
                    20,
                    millis(confined.apply("capture-pane -p -t a")::run),
                    millis(plain.apply("capture-pane -p -t a")::run));
        } finally {
            plain.apply("kill-server").run();
            confined.apply("kill-server").run();
        }
    }
}
