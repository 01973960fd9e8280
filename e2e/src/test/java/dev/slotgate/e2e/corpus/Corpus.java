package dev.slotgate.e2e.corpus;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import java.nio.file.Path;
import java.util.Map;

/** The {@link Workload}s on one instance. */
public final class Corpus implements AutoCloseable {
    private final Instance instance;
    private final Path tools;
    private final Path folder;

    /** Copies the tools that are no system programs to a host root: those that the build has installed, and a rustup's Rust. */
    public Corpus(Instance instance) {
        this.instance = instance;
        tools = Tree.folder(instance.site().hostRoot().resolve("corpus"), Owner.CALLER, "0755");
        folder = Tree.folder(instance.site().workspace().resolve("corpus"), Owner.SHARED, "2750");
        Command.of("sh", "-ec", """
                copy() { cp -Ral "$@" 2> /dev/null || cp -Rfa "$@"; }
                copy "$0"/e2e/target/tools/node_modules "$0"/e2e/src/test/node/responses-api.js .
                rust=$(rustc --print sysroot)
                if [ $rust = "${rust#/usr}" ]; then mkdir -m 755 rust; copy $rust/bin $rust/lib rust; fi
                """, Checkout.ROOT)
                .env("PATH", System.getenv("PATH"))
                .env("HOME", System.getenv("HOME"))
                .in(tools)
                .run()
                .orFail();
    }

    public Path tools() {
        return tools;
    }

    /** Lays the workload's input out, as files of another account's where there can be one. */
    public Path input(Workload workload) {
        Path in = Tree.folder(
                Tree.folder(folder.resolve(workload.name()), Owner.SHARED, "2750")
                        .resolve("in"),
                Owner.CALLER,
                "0755");
        Command.of("bash", "-ec", "umask 022\n" + workload.input).in(in).run().orFail();
        return in;
    }

    /** With every grant but that of its input. */
    public Draft launch(Workload workload, Path input) {
        Draft launch =
                Draft.launch(instance.client(), "bash", "-ec", workload.command).user(Connection.USER);
        return launch.read(tools)
                .outputs(input.resolveSibling(launch.id()))
                .with(fields -> fields.setEnv(Map.of("IN", input.toString(), "TOOLS", tools.toString()))
                        .setFailOnDenial(true));
    }

    @Override
    public void close() {
        Tree.delete(tools);
        Tree.delete(folder);
    }
}
