package dev.slotgate.cli.demo;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.TemporaryInstance;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        sortOptions = false,
        description = {
            "Play six incidents on a throwaway instance.",
            "Checks each outcome, and exits 1 if any is wrong. Two of them need root.%n"
        },
        footer = {"%nExample:", "  sudo slotgate demo --keep"})
public final class DemoCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--keep", description = "Leave the instance running until Ctrl-C, to look around.")
    boolean keep;

    @Option(names = "--json", description = "Print each incident's checks as JSON, and the story on stderr.")
    boolean json;

    private volatile boolean signalled;

    @Override
    public Integer call() throws IOException {
        try (MockModelApi api = new MockModelApi();
                TemporaryInstance instance = TemporaryInstance.withPolicy(
                        Site.parent(), folder -> new Site(folder).layOut(api.destination()))) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> removeBeforeExit(instance), "remove-demo"));
            return present(
                    instance,
                    List.of(
                            new WrongIdentity(),
                            new UnwritableOutput(),
                            new OverriddenOwnership(),
                            new SilentDenial(),
                            new LostScreenshot(),
                            new StolenKey(api)));
        } catch (Fault fault) {
            if (signalled) {
                return ExitCode.CANCELLED;
            }
            throw fault;
        }
    }

    private int present(TemporaryInstance instance, List<Incident> incidents) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        Site site = new Site(instance.folder());
        Narrator narrator = new Narrator(json ? spec.commandLine().getErr() : out, site);
        narrator.opening();
        try (Connection connection = instance.connect()) {
            List<IncidentVerdict> verdicts = new ArrayList<>();
            for (Incident incident : incidents) {
                narrator.incident(verdicts.size() + 1, incident);
                IncidentVerdict verdict = new Stage(site, instance.home(), connection, narrator).play(incident);
                verdicts.add(verdict);
                if (json) {
                    out.println(new ObjectMapper().writeValueAsString(verdict));
                }
            }
            narrator.closing(verdicts);
            if (keep) {
                narrator.invitation(instance.home());
                awaitSignal(connection);
            }
            return IncidentVerdict.count(verdicts, IncidentVerdict.Outcome.WRONG) == 0 ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    private static void awaitSignal(Connection connection) {
        try {
            connection.await(new CompletableFuture<Void>());
        } catch (ExecutionException e) {
            throw new Fault("the demo cannot be kept", e);
        }
    }

    /** The folder would go anyway, but only just after the caller's prompt had come back. */
    private void removeBeforeExit(TemporaryInstance instance) {
        signalled = true;
        try {
            instance.close();
        } catch (IOException e) {
            spec.commandLine().getErr().println("slotgate: " + Fault.describe(e));
        }
    }
}
