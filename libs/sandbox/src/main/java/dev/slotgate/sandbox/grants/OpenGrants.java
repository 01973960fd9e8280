package dev.slotgate.sandbox.grants;

import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.PathTrail;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one step may reach, as inodes that stay open until this is closed, so that none of their numbers can come to
 * mean another file. Each list has a path once, and a folder before what it holds.
 *
 * <p>Restrictions have been applied to the lists: nothing in them lies inside a blocked path, and a write grant inside
 * a readOnly path is a read grant.
 */
public final class OpenGrants implements AutoCloseable {
    private final HostTree tree;
    private final RequestedPaths requested;
    private final List<Notice> notices;
    private final Map<AbsolutePath, Ownership> pending;
    private final Map<AbsolutePath, CheckedPath> visible = new TreeMap<>();
    private final Map<AbsolutePath, CheckedPath> read = new TreeMap<>();
    private final Map<AbsolutePath, CheckedPath> write = new TreeMap<>();
    private final Map<AbsolutePath, CheckedPath> blocked = new TreeMap<>();
    private final Map<AbsolutePath, CheckedPath> readOnly = new TreeMap<>();
    private final List<AbsolutePath> absent = new ArrayList<>();
    private final List<AbsolutePath> missing = new ArrayList<>();
    private final @Nullable CheckedPath cwd;
    private final Optional<Descriptor> outputDir;
    private final List<Runnable> releases = new ArrayList<>();

    OpenGrants(HostTree tree, RequestedPaths requested, List<Notice> planned, Map<AbsolutePath, Ownership> pending)
            throws IOException, RefusedException {
        this.tree = tree;
        this.requested = requested;
        this.pending = pending;
        this.notices = new ArrayList<>(planned);
        for (Place place : requested.layout().visible()) {
            if (!requested.blocked().hold(Places.path(place))) {
                add(place, visible);
            }
        }
        for (Place place : requested.read().all()) {
            grant(place, "read", read);
        }
        for (Place place : requested.write().all()) {
            grant(
                    place,
                    "write",
                    requested.readOnly().covering(Places.path(place)).isPresent() ? read : write);
        }
        for (Place place : requested.blocked().outermost()) {
            if (!restrict(place, Restriction.BLOCKED, blocked)) {
                absent.add(Links.follow(Places.path(place)));
            }
        }
        for (Place place : requested.readOnly().all()) {
            if (requested.blocked().covering(Places.path(place)).isEmpty()) {
                restrict(place, Restriction.READ_ONLY, readOnly);
            }
        }
        Optional<Descriptor> folder = find(requested.cwd());
        this.cwd = folder.isPresent() ? folder.get().checked() : null;
        this.outputDir = find(requested.outputDir());
    }

    private void grant(Place place, String access, Map<AbsolutePath, CheckedPath> into)
            throws IOException, RefusedException {
        AbsolutePath path = Places.path(place);
        Optional<AbsolutePath> block = requested.blocked().covering(path);
        if (block.isPresent()) {
            notices.add(NoticeCode.GRANT_BLOCKED.notice(
                    "the %s grant %s gives nothing, because %s is blocked".formatted(access, path, block.get()), path));
            return;
        }
        Optional<Obstacle> closed = closedWayTo(place);
        if (closed.isPresent()) {
            notices.add(NoticeCode.GRANT_UNREACHABLE.notice(
                    "the %s grant %s was skipped, because %s; %s"
                            .formatted(
                                    access,
                                    path,
                                    closed.get().reason(),
                                    closed.get().fix()),
                    path));
        } else if (!add(place, into) && !requested.isImplicit(place) && !pending.containsKey(path)) {
            missing.add(path);
            notices.add(NoticeCode.GRANT_MISSING.notice(
                    "the %s grant %s does not exist, and was skipped".formatted(access, path), path));
        }
    }

    /**
     * A folder between a grant and its root that the account cannot pass. Outside the visible trees the sandbox builds
     * a grant's parents itself, so the kernel would never meet that folder.
     */
    private Optional<Obstacle> closedWayTo(Place place) throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        if (trail.target().isEmpty()
                || requested.isImplicit(place)
                || visible.keySet().stream().filter(View::canShow).anyMatch(trail.path()::isWithin)) {
            return Optional.empty();
        }
        for (Descriptor folder : trail.existing().subList(0, trail.existing().size() - 1)) {
            Optional<Obstacle> obstacle = Obstacle.to(account(), Permission.ENTER, folder);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    private boolean restrict(Place place, Restriction field, Map<AbsolutePath, CheckedPath> into)
            throws IOException, RefusedException {
        AbsolutePath path = Places.path(place);
        boolean exists = add(place, into);
        if (!exists) {
            notices.add(NoticeCode.BLOCK_MISSING.notice(
                    "the %s path %s does not exist, and was skipped; the step cannot create it".formatted(field, path),
                    path));
        }
        return exists;
    }

    private boolean add(Place place, Map<AbsolutePath, CheckedPath> into) throws IOException, RefusedException {
        Optional<Descriptor> found = tree.walk(place).target();
        if (found.isPresent()) {
            into.put(found.get().path(), found.get().checked());
        }
        return found.isPresent();
    }

    private Optional<Descriptor> find(Optional<Place> place) throws IOException, RefusedException {
        return place.isPresent() ? tree.walk(place.get()).target() : Optional.empty();
    }

    public UnixAccount account() {
        return requested.layout().grantee().account();
    }

    /** Present in the sandbox without being granted: the workspace and the owner's tree. */
    public List<CheckedPath> visible() {
        return List.copyOf(visible.values());
    }

    /** Never shown, but for what {@link #visible} or a grant names inside them. They need not exist. */
    public List<AbsolutePath> hidden() {
        return requested.layout().hidden();
    }

    /** Includes a slot's run folder. */
    public List<CheckedPath> read() {
        return List.copyOf(read.values());
    }

    /** Includes a slot's home. */
    public List<CheckedPath> write() {
        return List.copyOf(write.values());
    }

    public List<CheckedPath> blocked() {
        return List.copyOf(blocked.values());
    }

    public List<CheckedPath> readOnly() {
        return List.copyOf(readOnly.values());
    }

    /** The blocked paths that do not exist, by their link-free names. */
    public List<AbsolutePath> absent() {
        return List.copyOf(absent);
    }

    /** The grants that were skipped because they do not exist. */
    public List<AbsolutePath> missing() {
        return List.copyOf(missing);
    }

    /** Null if the approval names none, or if nothing was prepared and it does not exist yet. */
    public @Nullable CheckedPath cwd() {
        return cwd;
    }

    /** A slot's lasting HOME. The app account has none. */
    public Optional<AbsolutePath> home() {
        return requested.layout().home().map(Places::path);
    }

    /** The inode that the step is given as its output folder. It is closed with these grants. */
    public Optional<Descriptor> outputDir() {
        return outputDir;
    }

    /** What the host has to say; the approval's own notices are not among them. */
    public List<Notice> notices() {
        return List.copyOf(notices);
    }

    /** Where nothing was prepared: each folder that preparation would create or change, as it would leave it. */
    public Map<AbsolutePath, Ownership> pending() {
        return pending;
    }

    /** The read grants that were asked for, whether or not they exist. */
    public List<AbsolutePath> wantedRead() {
        return requested.read().all().stream().map(Places::path).toList();
    }

    /** The write grants that were asked for, whether or not they exist. */
    public List<AbsolutePath> wantedWrite() {
        return requested.write().all().stream().map(Places::path).toList();
    }

    public List<EnforcedGrant> enforced() {
        List<EnforcedGrant> enforced = new ArrayList<>();
        list(read.keySet(), "read", enforced);
        list(write.keySet(), "write", enforced);
        list(blocked.keySet(), "blocked", enforced);
        list(readOnly.keySet(), "readOnly", enforced);
        return List.copyOf(enforced);
    }

    private static void list(Collection<AbsolutePath> paths, String access, List<EnforcedGrant> into) {
        paths.forEach(path -> into.add(new EnforcedGrant(path.toString(), access)));
    }

    /** Ties something else that the launch holds open to the life of these grants. */
    public void onClose(Runnable release) {
        releases.add(release);
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
        releases.clear();
        tree.close();
    }
}
