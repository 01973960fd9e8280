package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.harness.Instance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What an instance's process holds. */
record Footprint(double residentMb, double peakMb, long descriptors, long threads, long mounts, long children) {
    static Footprint of(Instance instance) throws IOException {
        long pid = instance.process().pid();
        Path proc = Path.of("/proc", Long.toString(pid));
        List<String> status = Files.readAllLines(proc.resolve("status"));
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            return new Footprint(
                    field(status, "VmRSS:") * 1024 / 1e6,
                    field(status, "VmHWM:") * 1024 / 1e6,
                    descriptors.count(),
                    field(status, "Threads:"),
                    Files.readAllLines(proc.resolve("mountinfo")).size(),
                    ProcessHandle.of(pid).orElseThrow().descendants().count());
        }
    }

    private static long field(List<String> status, String name) {
        return status.stream()
                .filter(line -> line.startsWith(name))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
