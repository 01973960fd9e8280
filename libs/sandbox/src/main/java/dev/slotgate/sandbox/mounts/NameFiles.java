package dev.slotgate.sandbox.mounts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.sandbox.network.HostsFile;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.egress.EgressDestination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The /etc/resolv.conf and /etc/hosts of a step that has a network of its own. They send every lookup to its resolver. */
final class NameFiles {
    private static final AbsolutePath RESOLVER = AbsolutePath.of("/etc/resolv.conf");
    private static final AbsolutePath HOSTS = AbsolutePath.of("/etc/hosts");

    private NameFiles() {}

    static List<MountClaim> claims(List<EgressDestination> named) throws IOException {
        List<MountClaim> claims = new ArrayList<>();
        if (Files.exists(HostPaths.toFile(HOSTS))) {
            claims.add(file(HOSTS, loopbackNames(named)));
        }
        if (resolverNeedsCover()) {
            claims.add(file(RESOLVER, "nameserver 127.0.0.1\n"));
        }
        return claims;
    }

    /** The host's names for its loopback now mean the step's, unless the step has named them as destinations. */
    private static String loopbackNames(List<EgressDestination> named) throws IOException {
        return HostsFile.read().stream()
                .filter(entry -> entry.address().isLoopbackAddress())
                .filter(entry -> named.stream().noneMatch(destination -> destination.coversHost(entry.name())))
                .map(entry -> entry.address().getHostAddress() + " " + entry.name() + "\n")
                .collect(Collectors.joining());
    }

    /** A resolver file that is missing, or sets nothing, needs no cover: programs then ask 127.0.0.1. */
    private static boolean resolverNeedsCover() throws IOException {
        Path resolver = HostPaths.toFile(RESOLVER);
        return Files.isReadable(resolver)
                && !Files.readAllLines(resolver, ISO_8859_1).stream().allMatch(line -> line.matches("\\s*([#;].*)?"));
    }

    private static MountClaim file(AbsolutePath path, String text) {
        return MountClaim.system(path, new MountContent.File(0644, text.getBytes(UTF_8)), MountRights.READ);
    }
}
