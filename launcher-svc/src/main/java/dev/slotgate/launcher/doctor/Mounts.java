package dev.slotgate.launcher.doctor;

import dev.slotgate.hostfs.Mount;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds where a folder is, or would be made. */
final class Mounts {
    private Mounts() {}

    /** The path, or the folder that it would be made in, with links followed. */
    static Path nearestExisting(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path.toRealPath() : nearestExisting(parent);
    }

    /** The mount that holds the path, if programs cannot run from it. */
    static Optional<Mount> noexec(Path realPath) throws IOException {
        return Mount.holding(AbsolutePath.of(realPath.toString()), Mount.table())
                .filter(mount -> mount.options().contains("noexec"));
    }
}
