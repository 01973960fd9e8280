package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step sees of the host besides the system paths. Paths may nest in any order.
 *
 * @param visible present but neither readable nor writable, so that a denial is not mistaken for a missing file
 * @param hidden never present, under any spelling, though visible paths and grants deeper than one are. They need not
 *     exist.
 * @param read a read grant inside a write grant stays writable
 * @param blocked neither readable nor writable, whatever the grants
 * @param readOnly not writable, whatever the grants
 * @param absent blocked paths that do not exist, by their link-free names; the step must not get what appears there
 * @param cwd no grant, but present wherever it is; null for the step's home
 */
public record View(
        List<CheckedPath> visible,
        List<AbsolutePath> hidden,
        List<CheckedPath> read,
        List<CheckedPath> write,
        List<CheckedPath> blocked,
        List<CheckedPath> readOnly,
        List<AbsolutePath> absent,
        @Nullable CheckedPath cwd) {

    /** The system paths alone. */
    public static final View EMPTY =
            new View(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null);

    /** Whether a tree at this path can be present and yet unreadable. Where it cannot, only its grants are shown. */
    public static boolean canShow(AbsolutePath tree) {
        return !SystemPaths.ruleCovers(tree);
    }

    /** Whether every step may read this path. */
    public static boolean isSystemPath(AbsolutePath path) {
        return SystemPaths.READABLE.stream().anyMatch(path::isWithin);
    }

    /** Whether this is a system path, or a folder on the way to one. */
    public static boolean isOnSystemPath(AbsolutePath path) {
        return isSystemPath(path) || SystemPaths.READABLE.stream().anyMatch(tree -> tree.isBelow(path));
    }

    public View {
        visible = List.copyOf(visible);
        hidden = List.copyOf(hidden);
        read = List.copyOf(read);
        write = List.copyOf(write);
        blocked = List.copyOf(blocked);
        readOnly = List.copyOf(readOnly);
        absent = List.copyOf(absent);
    }
}
