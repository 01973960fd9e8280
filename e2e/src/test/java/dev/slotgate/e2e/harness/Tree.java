package dev.slotgate.e2e.harness;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes and inspects files with exact owners and modes. Modes are four octal digits, as in results. */
public final class Tree {
    public record Entry(Owner owner, String mode) {}

    private interface FileCall<T> {
        T call() throws IOException;
    }

    private Tree() {}

    /**
     * A new folder that every account may pass through. It is not in /tmp, where a step has a folder of its own and so
     * sees nothing of the host's but its grants.
     */
    public static Path temporary() {
        return temporaryIn(Path.of("/var/tmp"));
    }

    public static Path temporaryIn(Path parent) {
        return set(io(() -> Files.createTempDirectory(parent, "slotgate-e2e").toRealPath()), Owner.CALLER, "0755");
    }

    public static Path folder(Path path, Owner owner, String mode) {
        return set(io(() -> Files.createDirectory(path)), owner, mode);
    }

    public static Path file(Path path, Owner owner, String mode, String content) {
        return set(io(() -> Files.writeString(path, content)), owner, mode);
    }

    public static Path link(Path path, Path target) {
        return io(() -> Files.createSymbolicLink(path, target));
    }

    public static Entry entry(Path path) {
        Map<String, Object> stat = io(() -> Files.readAttributes(path, "unix:uid,gid,mode", NOFOLLOW_LINKS));
        return new Entry(
                new Owner((int) stat.get("uid"), (int) stat.get("gid")),
                "%04o".formatted((int) stat.get("mode") & 07777));
    }

    /** The owner and mode of everything at or below the roots. */
    public static SortedMap<Path, Entry> snapshot(Path... roots) {
        SortedMap<Path, Entry> entries = new TreeMap<>();
        for (Path root : roots) {
            try (Stream<Path> paths = Files.walk(root)) {
                paths.forEach(path -> entries.put(path, entry(path)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return entries;
    }

    public static void delete(Path root) {
        if (Files.isDirectory(root, NOFOLLOW_LINKS)) {
            io(() -> Files.setAttribute(root, "unix:mode", 0700));
            try (Stream<Path> children = Files.list(root)) {
                children.toList().forEach(Tree::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        io(() -> Files.deleteIfExists(root));
    }

    /** The mode comes last, because a change of owner may clear its setgid bit. */
    public static Path set(Path path, Owner owner, String mode) {
        io(() -> Files.setAttribute(path, "unix:uid", owner.uid()));
        io(() -> Files.setAttribute(path, "unix:gid", owner.gid()));
        return io(() -> Files.setAttribute(path, "unix:mode", Integer.parseInt(mode, 8)));
    }

    private static <T> T io(FileCall<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
