package dev.slotgate.cli.doctor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.instance.UnprivilegedProcess;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.client.hosts.Finding;
import dev.slotgate.client.hosts.Finding.Level;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "doctor",
        sortOptions = false,
        description = {
            "Test this host, and name each fault with its fix.",
            "Runs a real command in the sandbox as each account, and changes no file. Run it as the launcher's account. Exits 1 on a fault.%n"
        },
        footer = {"%nExample:", "  sudo slotgate doctor --policy policy.yaml"})
public final class DoctorCommand implements Callable<Integer> {
    private static final String ROW = "%-7s  %-15s  %s%n";

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            defaultValue = "${env:SLOTGATE_POLICY}",
            description =
                    "Default: SLOTGATE_POLICY, else the running instance's, else policy.yaml in the state folder.")
    @Nullable
    Path policy;

    @Option(
            names = "--launcher-state",
            paramLabel = "FOLDER",
            defaultValue = "${env:SLOTGATE_LAUNCHER_STATE}",
            description = "Default: SLOTGATE_LAUNCHER_STATE, else launcher in the state folder.")
    @Nullable
    Path launcherState;

    @Option(
            names = "--egress-folder",
            paramLabel = "FOLDER",
            defaultValue = "${env:SLOTGATE_EGRESS_FOLDER}",
            description = "Default: SLOTGATE_EGRESS_FOLDER, else the running instance's.")
    @Nullable
    Path egress;

    @Option(names = "--json", description = "Print one JSON object for each finding.")
    boolean json;

    private final List<Level> levels = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        SlotgateHome home = SlotgateHome.locate();
        Instance instance = new Instance(home);
        ServiceLoader.load(Checkup.class)
                .findFirst()
                .orElseThrow(
                        () -> new Fault("this class path holds no sandbox: run 'doctor' through the slotgate script"))
                .examine(
                        policy == null ? policyOf(instance) : policy,
                        Objects.requireNonNullElse(launcherState, home.launcherState())
                                .toAbsolutePath(),
                        egress == null
                                ? Optional.of(UnprivilegedProcess.egressFolder(home.unprivileged()))
                                        .filter(folder -> instance.isRunning() && Files.exists(folder))
                                : Optional.of(egress),
                        List.of(home.clientProperties(), home.token()),
                        this::print);
        BrokerCheck.of(instance).forEach(this::print);
        if (!json) {
            spec.commandLine()
                    .getOut()
                    .printf("%n%s, %s%n", count(Level.FAULT, "fault"), count(Level.WARNING, "warning"));
        }
        return levels.contains(Level.FAULT) ? ExitCode.FAILED : ExitCode.OK;
    }

    private static @Nullable Path policyOf(Instance instance) throws IOException {
        SlotgateHome home = instance.home();
        if (Files.exists(home.policyPath()) && instance.isRunning()) {
            return Path.of(Files.readString(home.policyPath()).replaceFirst("\n\\z", ""));
        }
        return Files.exists(home.starterPolicy()) ? home.starterPolicy() : null;
    }

    private void print(Finding finding) {
        levels.add(finding.level());
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(JsonNodeFactory.instance
                    .objectNode()
                    .put("check", finding.check())
                    .put("level", finding.level().name())
                    .put("message", finding.message())
                    .put("fix", finding.fix()));
            return;
        }
        out.printf(
                ROW,
                finding.level() == Level.OK ? "ok" : finding.level(),
                finding.check(),
                Text.printable(finding.message()));
        if (finding.fix() != null) {
            out.printf(ROW, "", "", "fix: " + Text.printable(finding.fix()));
        }
    }

    private String count(Level level, String noun) {
        int count = Collections.frequency(levels, level);
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
