package dev.slotgate.hostfs;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The way from a root down to a path, as far as it exists. The descriptors belong to the {@link HostTree}.
 *
 * @param existing the root first; empty if even that is missing
 */
public record PathTrail(AbsolutePath root, AbsolutePath path, List<Descriptor> existing) {
    public PathTrail {
        existing = List.copyOf(existing);
    }

    /** The path's own inode, if it exists. */
    public Optional<Descriptor> target() {
        return at(path);
    }

    /** The inode of one of {@link #paths}, if it exists. */
    public Optional<Descriptor> at(AbsolutePath step) {
        int index = step.depth() - root.depth();
        return index < existing.size() ? Optional.of(existing.get(index)) : Optional.empty();
    }

    /** Every name on the way, the root and the path included, whether or not it exists. */
    public List<AbsolutePath> paths() {
        return IntStream.rangeClosed(root.depth(), path.depth())
                .mapToObj(depth -> new AbsolutePath(path.names().subList(0, depth)))
                .toList();
    }

    /** The first thing that now keeps {@code account} from coming down from the root and using the path. */
    public Optional<Obstacle> obstacleTo(UnixAccount account, Permission permission) throws IOException {
        for (Descriptor step : existing) {
            Optional<Obstacle> obstacle =
                    Obstacle.to(account, step.path().equals(path) ? permission : Permission.ENTER, step);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return target().isPresent() ? Optional.empty() : Optional.of(Obstacle.missing(path));
    }
}
