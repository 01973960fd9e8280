package dev.slotgate.sandbox.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of the cgroup v2 hierarchy. */
record Cgroup(Path folder) {
    static final Cgroup TOP = new Cgroup(Path.of("/sys/fs/cgroup"));

    /** Empty unless cgroup v2 is mounted at its usual place, and shows this process. */
    static Optional<Cgroup> ofThisProcess() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .filter(line -> line.startsWith("0::/") && !line.startsWith("0::/..") && TOP.has("cgroup.controllers"))
                .map(line -> TOP.child(line.substring("0::/".length())))
                .filter(own -> own.has("cgroup.procs"))
                .findFirst();
    }

    String name() {
        return folder.getFileName().toString();
    }

    Cgroup child(String name) {
        return new Cgroup(folder.resolve(name));
    }

    Optional<Cgroup> parent() {
        return equals(TOP)
                ? Optional.empty()
                : Optional.ofNullable(folder.getParent()).map(Cgroup::new);
    }

    List<Cgroup> children() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory).map(Cgroup::new).toList();
        }
    }

    /** Runtimes size themselves by their own cgroup's files, so others may pass. They may not list, and so watch, other steps. */
    Cgroup create() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx--x--x"));
        return this;
    }

    /** With all below it. Fails while a process is left. */
    void remove() throws IOException {
        for (Cgroup child : children()) {
            child.remove();
        }
        Files.delete(folder);
    }

    boolean has(String file) {
        return Files.exists(folder.resolve(file));
    }

    void write(String file, Object value) throws IOException {
        try {
            Files.writeString(folder.resolve(file), value.toString(), StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new IOException("cannot write \"%s\" to %s (%s)".formatted(value, folder.resolve(file), e), e);
        }
    }

    List<String> words(String file) throws IOException {
        String text = Files.readString(folder.resolve(file)).strip();
        return text.isEmpty() ? List.of() : List.of(text.split("\\s+"));
    }

    /** A file of one number. {@link Long#MAX_VALUE} stands for "max". */
    long number(String file) throws IOException {
        String word = words(file).get(0);
        return word.equals("max") ? Long.MAX_VALUE : Long.parseLong(word);
    }

    /** The least that it or a cgroup above it has in such a file. */
    long tightest(String file) throws IOException {
        Optional<Cgroup> parent = parent();
        return Math.min(
                has(file) ? number(file) : Long.MAX_VALUE,
                parent.isPresent() ? parent.get().tightest(file) : Long.MAX_VALUE);
    }

    /** A file of names and numbers. */
    Map<String, Long> counters(String file) throws IOException {
        List<String> words = words(file);
        Map<String, Long> counters = new HashMap<>();
        for (int i = 0; i + 1 < words.size(); i += 2) {
            counters.put(words.get(i), Long.parseUnsignedLong(words.get(i + 1)));
        }
        return counters;
    }

    /** Gives its children these controllers. */
    void enable(Collection<String> controllers) throws IOException {
        for (String controller : controllers) {
            write("cgroup.subtree_control", "+" + controller);
        }
    }

    /** The kernel has that file only if it can swap. */
    void forbidSwap() throws IOException {
        if (has("memory.swap.max")) {
            write("memory.swap.max", 0);
        }
    }
}
