package dev.slotgate.launcher.launching;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.launcher.sandbox.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Notices when a blocked or readOnly path stops being the inode that was checked. A restriction is a mount on that
 * inode, and nothing keeps the host or another step from putting a new, unrestricted file under its name.
 */
final class RestrictionGuard {
    private record Guarded(CheckedPath checked, String field) {
        boolean isLost() {
            return HostFiles.at(checked.realPath()).filter(checked::is).isEmpty();
        }
    }

    private final List<Guarded> guarded;
    private Optional<String> breach = Optional.empty();

    /** Guards only the paths that a mount alone keeps from the step. */
    RestrictionGuard(View view) {
        Stream<Guarded> blocked = view.blocked().stream()
                .filter(path ->
                        isInside(path, view.read()) || isInside(path, view.write()) || !View.canShow(path.path()))
                .map(path -> new Guarded(path, "blocked"));
        Stream<Guarded> readOnly = view.readOnly().stream()
                .filter(path -> isInside(path, view.write()))
                .map(path -> new Guarded(path, "readOnly"));
        guarded = Stream.concat(blocked, readOnly).toList();
    }

    boolean isNeeded() {
        return !guarded.isEmpty();
    }

    /** Looks at the host, and says which restriction was lost. The first loss stands, even if the inode comes back. */
    Optional<String> breach() {
        breach = breach.or(() -> guarded.stream()
                .filter(Guarded::isLost)
                .findFirst()
                .map(lost -> ("the %s path %s was replaced, moved or removed from outside while the step ran, which"
                                + " lifts the restriction; change it in place, or restrict the folder that holds it")
                        .formatted(lost.field(), lost.checked().path())));
        return breach;
    }

    private static boolean isInside(CheckedPath path, List<CheckedPath> grants) {
        return grants.stream().anyMatch(grant -> path.realPath().isBelow(grant.realPath()));
    }
}
