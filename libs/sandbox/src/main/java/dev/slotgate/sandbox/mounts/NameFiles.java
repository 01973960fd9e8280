package dev.slotgate.sandbox.mounts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.sandbox.network.HostsFile;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The /etc/resolv.conf and /etc/hosts of a step that has a network of its own. They send every lookup to its resolver. */
record NameFiles(boolean coversResolver, Optional<List<HostsFile.Entry>> hosts) {
    private static final AbsolutePath RESOLVER = AbsolutePath.of("/etc/resolv.conf");
    private static final AbsolutePath HOSTS = AbsolutePath.of("/etc/hosts");

    /** A resolver file that is missing, or sets nothing, needs no cover: programs then ask 127.0.0.1. */
    static NameFiles ofHost() throws IOException {
        Path resolver = HostPaths.toFile(RESOLVER);
        return new NameFiles(
                Files.isReadable(resolver)
                        && !Files.readAllLines(resolver, ISO_8859_1).stream()
                                .allMatch(line -> line.matches("\\s*([#;].*)?")),
                Files.exists(HostPaths.toFile(HOSTS)) ? Optional.of(HostsFile.read()) : Optional.empty());
    }

    /** The host's names for its loopback now mean the step's, unless the step has named them as destinations. */
    List<MountClaim> claims(List<EgressDestination> named) {
        Stream<MountClaim> aliases = hosts.stream()
                .map(entries -> entries.stream()
                        .filter(entry -> entry.address().isLoopbackAddress())
                        .filter(entry -> named.stream().noneMatch(destination -> destination.coversHost(entry.name())))
                        .map(entry -> entry.address().getHostAddress() + " " + entry.name() + "\n")
                        .collect(Collectors.joining()))
                .map(text -> file(HOSTS, text));
        return Stream.concat(
                        aliases, coversResolver ? Stream.of(file(RESOLVER, "nameserver 127.0.0.1\n")) : Stream.empty())
                .toList();
    }

    private static MountClaim file(AbsolutePath path, String text) {
        return MountClaim.system(path, new MountContent.File(0644, text.getBytes(UTF_8)), MountRights.READ);
    }
}
