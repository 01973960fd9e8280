package dev.slotgate.launcher.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A private folder from which native code can run, for the length of the self-test. */
record Scratch(Path folder) implements AutoCloseable {
    static Scratch create(Path state) throws IOException {
        List<Path> places = List.of(
                Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")), Path.of("/var/tmp"), state, Path.of("/run"));
        for (Path place : places) {
            if (Files.isDirectory(place)
                    && Files.isWritable(place)
                    && Mounts.noexec(place.toRealPath()).isEmpty()) {
                Path folder = Files.createTempDirectory(place.toRealPath(), "slotgate-doctor");
                // jnr unpacks its own library, by default into a /tmp that may be noexec.
                System.setProperty("jffi.extract.dir", folder.toString());
                return new Scratch(folder);
            }
        }
        throw new IOException(
                "none of " + places + " can hold a program: set TMPDIR to a folder that is not mounted noexec");
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
