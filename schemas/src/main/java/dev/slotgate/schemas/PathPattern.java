package dev.slotgate.schemas;

import dev.slotgate.events.Place;
import java.util.BitSet;
import java.util.List;

/**
 * A {@code blocked} or {@code readOnly} path. In a name, {@code *} stands for any characters, dots included. The name
 * {@code **} stands for any number of names, none included. Like {@link AbsolutePath}, it never looks at a file system.
 *
 * @param base what comes before the first name with a star
 * @param parts the names from there on; none in a plain path
 */
public record PathPattern(AbsolutePath base, List<String> parts) {
    private static final String ANY_DEPTH = "**";

    public PathPattern {
        parts = List.copyOf(parts);
    }

    /** A star in the name of {@code root} itself is an ordinary character. */
    public static PathPattern of(AbsolutePath root, AbsolutePath path) {
        int plain = root.depth();
        while (plain < path.depth() && !path.names().get(plain).contains("*")) {
            plain++;
        }
        return new PathPattern(
                new AbsolutePath(path.names().subList(0, plain)), path.names().subList(plain, path.depth()));
    }

    public static PathPattern of(Place place) {
        return of(AbsolutePath.of(place.getRoot()), AbsolutePath.of(place.getPath()));
    }

    public boolean isPlain() {
        return parts.isEmpty();
    }

    public boolean matches(AbsolutePath path) {
        return reached(path).get(parts.size());
    }

    /** Whether it matches the path or a folder that holds it. */
    public boolean covers(AbsolutePath path) {
        return matches(path) || path.parent().filter(this::covers).isPresent();
    }

    public boolean mayMatchBelow(AbsolutePath folder) {
        return !reached(folder).get(0, parts.size()).isEmpty();
    }

    /** Whether the path's last name is matched by some part other than {@code **}. */
    public boolean spellsOut(AbsolutePath path) {
        return path.parent().stream()
                .flatMapToInt(folder -> reached(folder).get(0, parts.size()).stream())
                .mapToObj(parts::get)
                .anyMatch(part -> !part.equals(ANY_DEPTH) && matchesName(part, path.name()));
    }

    /** Each number of parts that the path can have used up. */
    private BitSet reached(AbsolutePath path) {
        BitSet reached = new BitSet();
        if (!path.isWithin(base)) {
            return reached;
        }
        reach(reached, 0);
        for (String name : path.namesBelow(base)) {
            BitSet next = new BitSet();
            for (int at = reached.nextSetBit(0); at >= 0 && at < parts.size(); at = reached.nextSetBit(at + 1)) {
                if (parts.get(at).equals(ANY_DEPTH)) {
                    reach(next, at);
                } else if (matchesName(parts.get(at), name)) {
                    reach(next, at + 1);
                }
            }
            reached = next;
        }
        return reached;
    }

    private void reach(BitSet reached, int at) {
        reached.set(at);
        if (at < parts.size() && parts.get(at).equals(ANY_DEPTH)) {
            reach(reached, at + 1);
        }
    }

    /** Takes each piece between two stars at its first chance, so no pattern can make this slow. */
    private static boolean matchesName(String part, String name) {
        String[] pieces = part.split("\\*", -1);
        if (pieces.length == 1) {
            return part.equals(name);
        }
        int used = name.startsWith(pieces[0]) ? pieces[0].length() : -1;
        for (int i = 1; i < pieces.length - 1 && used >= 0; i++) {
            int found = name.indexOf(pieces[i], used);
            used = found < 0 ? -1 : found + pieces[i].length();
        }
        return used >= 0 && name.substring(used).endsWith(pieces[pieces.length - 1]);
    }
}
