package dev.slotgate.launcher.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of this process's mount table. */
record Mount(Path point, List<String> options) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** The path, or the folder that it would be made in, with links followed. */
    static Path nearestExisting(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path.toRealPath() : nearestExisting(parent);
    }

    static Mount holding(Path realPath) throws IOException {
        return new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8)
                .lines()
                .map(Mount::parse)
                .filter(mount -> realPath.startsWith(mount.point))
                .reduce((earlier, later) -> later.point.startsWith(earlier.point) ? later : earlier)
                .orElseThrow(() -> new IOException("no mount holds " + realPath));
    }

    boolean isNoexec() {
        return options.contains("noexec");
    }

    private static Mount parse(String line) {
        String[] fields = line.split(" ", -1);
        String point = ESCAPE.matcher(fields[4])
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
        return new Mount(Path.of(point), List.of(fields[5].split(",", -1)));
    }
}
