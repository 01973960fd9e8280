package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.harness.Instance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What an instance's process holds. */
record Footprint(double residentMb, double peakMb, double descriptors, double threads, double mounts, double children) {
    static Footprint of(Instance instance) throws IOException {
        return of(instance.process().pid());
    }

    static Footprint of(long pid) throws IOException {
        Path proc = Path.of("/proc", Long.toString(pid));
        List<String> status = Files.readAllLines(proc.resolve("status"));
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            return new Footprint(
                    field(status, "VmRSS:") * 1024 / 1e6,
                    field(status, "VmHWM:") * 1024 / 1e6,
                    (double) descriptors.count(),
                    field(status, "Threads:"),
                    Files.readAllLines(proc.resolve("mountinfo")).size(),
                    (double) ProcessHandle.of(pid).orElseThrow().descendants().count());
        }
    }

    private static double field(List<String> status, String name) {
        return status.stream()
                .filter(line -> line.startsWith(name))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                .sum();
    }
}
