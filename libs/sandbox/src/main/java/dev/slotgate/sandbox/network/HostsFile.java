package dev.slotgate.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.egress.AddressRange;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The host's /etc/hosts. */
public final class HostsFile {
    private static final Path FILE = Path.of("/etc/hosts");

    public record Entry(InetAddress address, String name) {}

    private record Parsed(String text, List<Entry> entries) {}

    /** Every launch reads the file, and one that blocks advertising has a hundred thousand lines. */
    private static volatile Parsed latest = new Parsed("", List.of());

    private HostsFile() {}

    public static List<Entry> read() throws IOException {
        String text = Files.isReadable(FILE) ? new String(Files.readAllBytes(FILE), UTF_8) : "";
        Parsed parsed = latest;
        if (!parsed.text().equals(text)) {
            parsed = new Parsed(text, text.lines().flatMap(HostsFile::entries).toList());
            latest = parsed;
        }
        return parsed.entries();
    }

    private static Stream<Entry> entries(String line) {
        String[] words = line.split("#", 2)[0].strip().split("\\s+", -1);
        try {
            InetAddress address = AddressRange.address(words[0]);
            return Stream.of(words)
                    .skip(1)
                    .flatMap(name -> EgressDestination.nameIn(name).stream())
                    .map(name -> new Entry(address, name));
        } catch (IllegalArgumentException noAddress) {
            return Stream.empty();
        }
    }
}
