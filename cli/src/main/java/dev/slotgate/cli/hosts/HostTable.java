package dev.slotgate.cli.hosts;

import dev.slotgate.client.hosts.HostService;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.events.LimitSupport;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Moments;
import dev.slotgate.schemas.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Heartbeats in columns, for people. Only what needs attention is in capitals. */
final class HostTable {
    private static final List<String> HEADINGS =
            List.of("HOST", "SERVICE", "AGE", "VERSION", "POLICY", "KEYS", "LIMITS", "STATE");

    private HostTable() {}

    static List<String> lines(List<HostService> services) {
        List<List<String>> rows = Stream.concat(
                        Stream.of(HEADINGS), services.stream().map(HostTable::row))
                .toList();
        String format = IntStream.range(0, HEADINGS.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return Stream.concat(
                        rows.stream().map(row -> format.formatted(row.toArray()).stripTrailing()),
                        services.stream().map(HostService::heartbeat).flatMap(HostTable::adviceOnLimits))
                .toList();
    }

    private static Stream<String> adviceOnLimits(Heartbeat beat) {
        LimitSupport limits = beat.getLimits();
        return limits == null || limits.getFix() == null
                ? Stream.empty()
                : Stream.of(
                                "",
                                beat.getHost() + " cannot enforce every limit: " + limits.getObstacle(),
                                "  fix  " + limits.getFix())
                        .map(Text::printable);
    }

    private static List<String> row(HostService service) {
        Heartbeat beat = service.heartbeat();
        String hash = beat.getPolicyHash();
        return Stream.of(
                        beat.getHost(),
                        beat.getService(),
                        Moments.brief(service.age()),
                        beat.getVersion(),
                        hash == null ? "-" : Digests.abbreviate(hash),
                        beat.getKeyIds().isEmpty() ? "-" : String.join(",", beat.getKeyIds()),
                        beat.getLimits() == null ? "-" : Text.of(beat.getLimits()),
                        state(service))
                .map(Text::printable)
                .toList();
    }

    private static String state(HostService service) {
        List<String> troubles = new ArrayList<>();
        if (service.silent()) {
            troubles.add("SILENT");
        }
        if (service.policyDiffers()) {
            troubles.add("POLICY DIFFERS");
        }
        if (service.heartbeat().getFault() != null) {
            troubles.add("FAULT: " + service.heartbeat().getFault());
        }
        return troubles.isEmpty() ? "ok" : String.join(", ", troubles);
    }
}
