package dev.slotgate.hostagent;

import dev.slotgate.hostfs.folders.OwnFolders;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What both of a host's services are told about it. */
@ConfigMapping(prefix = "slotgate")
public interface HostSettings {
    /** This host's name in the policy. */
    @WithDefault("local")
    String host();

    /** The folder of admission's public keys. */
    Path trustedKeys();

    @WithName("launcher.state")
    Optional<Path> launcherState();

    @WithName("artifact.state")
    Optional<Path> artifactState();

    /** Where egress-svc has its socket. Without it, no step gets egress. */
    @WithName("egress.folder")
    Optional<Path> egressFolder();

    /** Set by {@code slotgate up}, whose second process decodes the images. */
    Optional<Path> imagesSocket();

    /** More folders that no step may see. */
    Optional<List<Path>> hidden();

    default OwnFolders ownFolders() {
        return OwnFolders.of(Stream.of(
                        hidden().orElse(List.of()).stream(),
                        launcherState().stream(),
                        artifactState().stream(),
                        egressFolder().stream(),
                        Stream.of(trustedKeys()))
                .flatMap(paths -> paths)
                .toList());
    }
}
