package dev.slotgate.sandbox.helper;

import dev.slotgate.hostfs.Mount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A private folder from which native code can run, for a process that has no state folder. */
public record ScratchFolder(Path folder) implements AutoCloseable {
    /** {@code state} is one more place to try. */
    public static ScratchFolder create(Path state) throws IOException {
        String named = System.getenv().getOrDefault("TMPDIR", "");
        List<Path> places =
                List.of(Path.of(named.isEmpty() ? "/tmp" : named), Path.of("/var/tmp"), state, Path.of("/run"));

        for (Path place : places) {
            if (Files.isDirectory(place)
                    && Files.isWritable(place)
                    && Mount.noexecHolding(place.toRealPath()).isEmpty()) {
                Path folder = Files.createTempDirectory(place.toRealPath(), "slotgate-");
                // jnr unpacks its own library, by default into a /tmp that may be noexec.
                System.setProperty("jffi.extract.dir", folder.toString());
                return new ScratchFolder(folder);
            }
        }
        throw new IOException(
                "none of " + places + " can hold a program: set TMPDIR to a folder that is not mounted noexec");
    }

    /** A helper that is running goes on. */
    @Override
    public void close() {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
