package dev.slotgate.hostfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of this process's mount table.
 *
 * @param device the file system's, as "major:minor"
 * @param source the path in that file system that the mount shows
 */
public record Mount(String device, AbsolutePath source, AbsolutePath point, List<String> options) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** In the order in which they were made. A later one may cover an earlier. */
    public static List<Mount> table() throws IOException {
        return new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8)
                .lines()
                .map(line -> line.split(" ", -1))
                .map(fields ->
                        new Mount(fields[2], path(fields[3]), path(fields[4]), List.of(fields[5].split(",", -1))))
                .toList();
    }

    public static Optional<Mount> holding(AbsolutePath realPath, List<Mount> table) {
        return table.stream()
                .filter(mount -> realPath.isWithin(mount.point))
                .reduce((earlier, later) -> later.point.isWithin(earlier.point) ? later : earlier);
    }

    /** The mount that holds the path, if programs cannot run from it. */
    public static Optional<Mount> noexecHolding(Path realPath) throws IOException {
        return holding(AbsolutePath.of(realPath.toString()), table()).filter(mount -> mount.options.contains("noexec"));
    }

    private static AbsolutePath path(String field) {
        return AbsolutePath.ROOT.resolve(ESCAPE.matcher(field)
                .replaceAll(
                        octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8)))));
    }
}
