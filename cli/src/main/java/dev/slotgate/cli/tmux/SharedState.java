package dev.slotgate.cli.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What plain tmux shares among its sessions, but for buffers. It lies in a folder that only the launcher's account can enter. */
record SharedState(Path folder) {
    static SharedState of(SessionDirectory sessions) throws IOException {
        // It fails, and says why, unless there is a launcher whose folder this caller may use.
        var unused = sessions.all();
        return new SharedState(Files.createDirectories(
                sessions.launcher().socket().path().resolveSibling("tmux").resolve(sessions.scope())));
    }

    Path buffers() {
        return folder.resolve("buffers");
    }

    /** Plain tmux loses all this with its last session. */
    void clear() throws IOException {
        Files.deleteIfExists(settingsFile());
        if (Files.isDirectory(buffers())) {
            try (Stream<Path> files = Files.list(buffers())) {
                for (Path file : files.toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    /** Each command is a line of words, in Base64. */
    void remember(TmuxCall setting) throws IOException {
        UnaryOperator<String> same = UnaryOperator.identity();
        String line = setting.words(same, same).stream()
                .map(word -> Base64.getEncoder().encodeToString(word.getBytes(UTF_8)))
                .collect(Collectors.joining(" ", "", "\n"));
        Files.writeString(settingsFile(), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** For a new session, in the order that they were last given. */
    List<TmuxCall> settings() throws IOException, TmuxError {
        Map<TmuxCall, TmuxCall> last = new LinkedHashMap<>();
        for (String line : Files.exists(settingsFile()) ? Files.readAllLines(settingsFile()) : List.<String>of()) {
            List<String> words = Stream.of(line.split(" ", -1))
                    .map(word -> new String(Base64.getDecoder().decode(word), UTF_8))
                    .toList();
            for (TmuxCall setting : TmuxArguments.parse(words).calls()) {
                last.remove(setting.withoutValue());
                last.put(setting.withoutValue(), setting);
            }
        }
        return List.copyOf(last.values());
    }

    /** Every server numbers its panes from 0, so a bare id means one pane only where no other session has given one out. */
    void noteStart(TmuxSession started, boolean alone) throws IOException {
        Files.writeString(aloneFile(), alone ? started.launch().id() : "");
    }

    boolean hasBeenAlone(TmuxSession session) throws IOException {
        return Files.exists(aloneFile())
                && Files.readString(aloneFile()).equals(session.launch().id());
    }

    /** Whoever starts a session locks the byte of this file that its name stands for. */
    FileChannel openNameLocks() throws IOException {
        return FileChannel.open(folder.resolve("names"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    private Path settingsFile() {
        return folder.resolve("settings");
    }

    private Path aloneFile() {
        return folder.resolve("alone");
    }
}
