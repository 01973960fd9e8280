package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the named groups, or all, on {@code slotgate up} with its defaults. It prints figures, and judges none. */
public final class Benchmark {
    private static final List<String> GROUPS = List.of(
            "launch", "memory", "tracing", "workloads", "publish", "cli", "egress", "sessions", "gateway", "audit");

    /** Only by name, since it needs cgroup v2. */
    private static final String LIMITS = "limits";

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        List<String> groups = args.length == 0 ? GROUPS : List.of(args);
        if (!Owner.isRoot() || !groups.stream().allMatch(group -> GROUPS.contains(group) || group.equals(LIMITS))) {
            System.err.println("usage: sudo e2e/bench [" + String.join("|", GROUPS) + "|" + LIMITS + "]...");
            System.exit(2);
        }
        System.out.println(machine());
        Table.heading();
        if (groups.contains("launch")) {
            LaunchRows.young();
        }
        if (!groups.equals(List.of("audit"))) {
            onOneInstance(groups);
        }
        if (groups.contains("audit")) {
            AuditRows.measure();
        }
    }

    private static void onOneInstance(List<String> groups) throws Exception {
        try (Site site = new Site();
                // The benchmark itself calls more often than a token may by default.
                Instance instance = Instance.start(site, up -> up.env("SLOTGATE_GATEWAY_CALLS_PER_SECOND", 10_000))) {
            LaunchRows launches = new LaunchRows(instance);
            if (groups.contains("launch")) {
                launches.warm();
            }
            if (groups.contains(LIMITS)) {
                launches.caps();
            }
            if (groups.contains("memory")) {
                launches.launchUpTo(LaunchRows.EARLY);
                launches.memory(Footprint.of(instance));
            }
            if (groups.contains("tracing")) {
                launches.python();
                launches.find();
            }
            if (groups.contains("workloads")) {
                WorkloadRows.measure(instance);
            }
            if (groups.contains("publish")) {
                PublishRow.measure(instance);
            }
            if (groups.contains("cli")) {
                CommandRow.measure(instance);
            }
            if (groups.contains("sessions")) {
                launches.launchUpTo(LaunchRows.EARLY);
                SessionRows.measure(instance);
            }
            if (groups.contains("gateway")) {
                launches.launchUpTo(LaunchRows.EARLY);
                GatewayRows.measure(instance);
            }
            if (groups.contains("egress")) {
                EgressRows.measure(instance);
            }
        }
    }

    private static String machine() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            String processor = lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 2))
                    .findFirst()
                    .orElse(System.getProperty("os.arch"));
            return "%d cores of %s, Linux %s, Java %s%n"
                    .formatted(
                            Runtime.getRuntime().availableProcessors(),
                            processor,
                            System.getProperty("os.version"),
                            System.getProperty("java.version"));
        }
    }
}
