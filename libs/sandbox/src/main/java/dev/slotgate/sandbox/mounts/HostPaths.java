package dev.slotgate.sandbox.mounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks at the host's paths by their UTF-8 names, whatever the JVM's locale. */
public final class HostPaths {
    private HostPaths() {}

    /** Follows links. Empty if the launcher finds nothing there, in which case a step cannot either. */
    public static Optional<CheckedPath> find(AbsolutePath path) throws IOException {
        Optional<Descriptor> found = Descriptor.openUnlessLooping(path);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        try (Descriptor descriptor = found.get()) {
            return Optional.of(descriptor.checked());
        }
    }

    /** Stands for whichever inode has that name when the helper opens it. */
    static CheckedPath unchecked(AbsolutePath path, AbsolutePath realPath, boolean directory) {
        return new CheckedPath(path, realPath, 0, 0, directory);
    }

    static CheckedPath shownAt(AbsolutePath path, CheckedPath inode) {
        return new CheckedPath(path, inode.realPath(), inode.device(), inode.inode(), inode.directory());
    }

    /** Where a link-free path of the host's appears when a tree that holds it is mounted. */
    static AbsolutePath project(AbsolutePath realPath, CheckedPath tree) {
        return realPath.rebase(tree.realPath(), tree.path());
    }

    /** Beyond ASCII, a file URI is the one way to give java.nio a name's bytes. */
    public static Path toFile(AbsolutePath path) {
        String spelling = path.toString();
        if (spelling.getBytes(UTF_8).length == spelling.length()) {
            return Path.of(spelling);
        }
        HexFormat escapes = HexFormat.of().withPrefix("%");
        return Path.of(URI.create(path.names().stream()
                .map(name -> escapes.formatHex(name.getBytes(UTF_8)))
                .collect(Collectors.joining("/", "file:///", ""))));
    }

    public static AbsolutePath nameOf(Path file) {
        return AbsolutePath.of(file.toUri().getPath());
    }
}
