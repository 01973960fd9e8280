package dev.slotgate.artifact.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Short texts by name, one file each in a private folder. After a power loss each is whole, or as it was before. */
public final class Notes {
    private static final String UNFINISHED = ".new";

    private final Path folder;

    public Notes(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        try (DirectoryStream<Path> unfinished = Files.newDirectoryStream(folder, "*" + UNFINISHED)) {
            for (Path file : unfinished) {
                Files.delete(file);
            }
        }
    }

    /** Returns once the note is on disk. One thread at a time may write a name. */
    public void put(String name, String text) throws IOException {
        Path unfinished = folder.resolve(name + UNFINISHED);
        try {
            Files.writeString(unfinished, text, UTF_8);
            try (FileChannel file = FileChannel.open(unfinished, WRITE)) {
                file.force(true);
            }
            Files.move(unfinished, folder.resolve(name), ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(unfinished);
        }
        try (FileChannel entries = FileChannel.open(folder, READ)) {
            entries.force(true);
        }
    }

    /** A power loss may bring the note back. */
    public void remove(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    /** For the start, when nobody writes. */
    public Map<String, String> all() throws IOException {
        Map<String, String> notes = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                notes.put(file.getFileName().toString(), new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return notes;
    }
}
