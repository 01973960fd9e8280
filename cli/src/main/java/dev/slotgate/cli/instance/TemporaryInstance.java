package dev.slotgate.cli.instance;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.up.Server;
import dev.slotgate.client.SlotgateHome;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** An instance for one command, in a {@link TemporaryFolder}. It ends with this process, however that dies. */
public final class TemporaryInstance implements AutoCloseable {
    /** The file in the folder that an instance from {@link #withPolicy} follows. */
    public static final String POLICY_FILE = "policy.yaml";

    private static final String SCRIPT_PROPERTY = "slotgate.script";

    /** Fills the folder, before the instance starts. */
    public interface Setup {
        void fill(Path folder) throws IOException;
    }

    private final TemporaryFolder folder;
    private final SlotgateHome home;
    private final CompletableFuture<Instance> ready = new CompletableFuture<>();

    private TemporaryInstance(TemporaryFolder folder, SlotgateHome home) {
        this.folder = folder;
        this.home = home;
    }

    /** A whole instance, as from {@code up}, whose policy the setup writes. Returns at once, while it starts. */
    public static TemporaryInstance withPolicy(Path parent, Setup setup) {
        List<String> up = List.of("up", "--lifeline", "--policy", POLICY_FILE, "--port", "0", "--http-port", "0");
        return start(parent, "state", up, setup);
    }

    private static TemporaryInstance start(Path parent, String state, List<String> arguments, Setup setup) {
        String script = System.getProperty(SCRIPT_PROPERTY);
        if (script == null) {
            throw new Fault("only the slotgate script can start a temporary instance");
        }
        try {
            TemporaryFolder folder =
                    TemporaryFolder.create(parent, "slotgate-", path -> server(script, arguments, path.resolve(state)));
            setup.fill(folder.path());
            TemporaryInstance instance =
                    new TemporaryInstance(folder, new SlotgateHome(folder.path().resolve(state)));
            BufferedReader log = folder.startTenant();
            Thread reader = new Thread(() -> instance.read(log), "temporary-instance");
            reader.setDaemon(true);
            reader.start();
            return instance;
        } catch (IOException e) {
            throw new Fault("cannot start a temporary instance in " + parent, e);
        }
    }

    public Path folder() {
        return folder.path();
    }

    public SlotgateHome home() {
        return home;
    }

    /** Waits until the instance is ready. */
    public Connection connect() {
        try {
            return new Connection(ready.join(), Duration.ZERO);
        } catch (CompletionException e) {
            throw new Fault("the temporary instance did not start", e);
        }
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }

    private static ProcessBuilder server(String script, List<String> arguments, Path home) {
        ProcessBuilder builder = new ProcessBuilder(script);
        builder.command().addAll(arguments);
        builder.environment().put(SlotgateHome.VARIABLE, home.toString());
        builder.environment().put("SLOTGATE_NO_BUILD", "1");
        return builder;
    }

    /** The log matters only if the instance fails to start, but it is read to the end so that it never blocks. */
    private void read(BufferedReader lines) {
        StringBuilder log = new StringBuilder();
        try (lines) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(Server.READY)) {
                    ready.complete(new Instance(home));
                } else if (!ready.isDone()) {
                    log.append("\n  ").append(line);
                }
            }
            ready.completeExceptionally(new Fault("it ended" + log));
        } catch (IOException e) {
            ready.completeExceptionally(e);
        }
    }
}
