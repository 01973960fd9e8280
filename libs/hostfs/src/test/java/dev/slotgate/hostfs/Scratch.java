package dev.slotgate.hostfs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A root in a temporary folder, set up and inspected without the code under test. */
public record Scratch(Path root) {
    public static boolean isRoot() {
        return Credentials.process().uid() == 0;
    }

    public Path folder(String name, long uid, long gid, int mode) throws IOException {
        return own(Files.createDirectories(root.resolve(name)), uid, gid, mode);
    }

    public Path file(String name, long uid, long gid, int mode) throws IOException {
        return own(Files.writeString(root.resolve(name), name), uid, gid, mode);
    }

    private static Path own(Path path, long uid, long gid, int mode) throws IOException {
        Files.setAttribute(path, "unix:uid", (int) uid);
        Files.setAttribute(path, "unix:gid", (int) gid);
        Files.setAttribute(path, "unix:mode", mode);
        return path;
    }

    public Place place(String name) {
        return place(name, Area.SHARED);
    }

    public Place place(String name, Area area) {
        return new Place(name, root + (name.isEmpty() ? "" : "/" + name), root.toString(), area);
    }

    /** As in {@code 0:0 0755}. */
    public String state(String name) throws IOException {
        Map<String, Object> status = Files.readAttributes(root.resolve(name), "unix:uid,gid,mode", NOFOLLOW_LINKS);
        return status.get("uid") + ":" + status.get("gid") + " " + Text.mode((int) status.get("mode"));
    }

    /** The state of everything, by name. */
    public Map<String, String> snapshot() throws IOException {
        Map<String, String> states = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                String name = root.relativize(path).toString();
                states.put(name, state(name));
            }
        }
        return states;
    }
}
