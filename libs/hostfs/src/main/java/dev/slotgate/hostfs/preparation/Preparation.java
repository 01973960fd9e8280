package dev.slotgate.hostfs.preparation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Area;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.AccessList;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.PathTrail;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Shell;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * One request's plan for its folders. {@link #provide} and then {@link #grant} build it and change nothing, so that
 * every refusal that can be foreseen comes first. {@link #apply} carries it out and proves the result as the account.
 *
 * <p>A plan says what each folder is for, and its mode is worked out when it is applied. So plans that overlap, within
 * a request or between concurrent ones, agree, and each folder changes at most once in a plan.
 */
public final class Preparation {
    private static final int NAME_MAX = 255;

    private final HostTree tree;
    private final Grantee grantee;
    private final UnixAccount account;
    private final Drafts drafts;

    /** Sorted, so that a folder comes before what it holds. */
    private final Map<AbsolutePath, Intent> intents = new TreeMap<>();

    private final Set<AbsolutePath> provided = new HashSet<>();
    private final List<Place> promised = new ArrayList<>();

    public Preparation(HostTree tree, Grantee grantee) {
        this(tree, grantee, Drafts.UNRECORDED);
    }

    public Preparation(HostTree tree, Grantee grantee, Drafts drafts) {
        this.drafts = drafts;
        this.tree = tree;
        this.grantee = grantee;
        this.account = grantee.account();
    }

    /**
     * Plans to create a folder of Slotgate's own layout if it is missing. Parents are provided first; those of a root
     * are made for this process, with mode 0755.
     */
    public void provide(Place place, Ownership ownership) throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        Optional<Descriptor> found = trail.target();
        if (found.isPresent()) {
            if (!found.get().status().isFolder()) {
                throw failure(place, Obstacle.notAFolder(found.get()));
            }
            return;
        }
        Intent intent = new Intent(trail.path(), place, Role.PROVIDED, ownership);
        if (trail.path().equals(trail.root())) {
            UnixAccount self = Credentials.process();
            provide(intent.parent(), new Ownership(self.uid(), self.gid(), 0755));
        }
        requireCreatable(intent, tree.walk(intent.parent()).target());
        intents.putIfAbsent(trail.path(), intent);
        provided.add(trail.path());
    }

    /**
     * Plans one write grant.
     *
     * @return what will keep the account from writing it although no rule is broken; nothing is planned for it then
     * @throws RefusedException {@code PREPARE_FAILED} or {@code PATH_IS_LINK}
     */
    public Optional<Obstacle> grant(Place place) throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        if (place.getArea() == Area.HOST) {
            return trail.obstacleTo(account, writing(trail));
        }
        List<Intent> wanted = new ArrayList<>();
        for (AbsolutePath path : trail.paths()) {
            Role role = path.equals(trail.path()) ? Role.TARGET : Role.ANCESTOR;
            Intent intent = new Intent(path, place, role, grantee.newFolder(place.getArea(), role));
            Optional<Descriptor> found = trail.at(path);
            Optional<Obstacle> obstacle = found.isPresent()
                    ? planExisting(intent, found.get(), trail, wanted)
                    : planMissing(intent, trail, wanted);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        for (Intent intent : wanted) {
            intents.merge(intent.path(), intent, (first, second) -> first.and(second, provided.contains(first.path())));
        }
        HostTree.requireRoomFor(intents.size());
        promised.add(place);
        return Optional.empty();
    }

    private Optional<Obstacle> planMissing(Intent intent, PathTrail trail, List<Intent> wanted)
            throws IOException, RefusedException {
        if (intent.path().equals(trail.root())) {
            if (!provided.contains(trail.root())) {
                throw failure(intent.cause(), Obstacle.missing(trail.root()));
            }
        } else {
            requireCreatable(intent, trail.at(intent.path().parent().orElseThrow()));
            wanted.add(intent);
        }
        return Optional.empty();
    }

    private Optional<Obstacle> planExisting(Intent intent, Descriptor found, PathTrail trail, List<Intent> wanted)
            throws IOException, RefusedException {
        FileStatus status = found.status();
        boolean target = intent.role() == Role.TARGET;
        if (!target && !status.isFolder()) {
            throw failure(intent.cause(), Obstacle.notAFolder(found));
        }
        // Before the kernel is asked, or another launch's repair in between would pass for an obstacle that no mode
        // cures.
        int mode = isRepairable(status) ? found.mode() : status.mode();
        Optional<Obstacle> obstacle = Obstacle.to(account, target ? writing(trail) : Permission.ENTER, found);
        if (!isRepairable(status) || (!target && obstacle.isEmpty())) {
            return obstacle;
        }
        if (intent.path().equals(trail.root())) {
            if (obstacle.isPresent() && !target) {
                throw failure(intent.cause(), obstacle.get());
            }
            return obstacle;
        }
        if (!account.isIn(status.gid())) {
            throw failure(intent.cause(), foreignGroup(found, intent));
        }
        if (obstacle.isPresent()
                && AccessList.of(found).filter(list -> list.names(account)).isPresent()) {
            throw failure(intent.cause(), ownEntry(found));
        }
        if (intent.role().repair(found).applyAsInt(mode) == mode) {
            // Its mode is right. Either all is well, or the cause is one that no mode would cure.
            return obstacle;
        }
        requireChangeable(intent.cause(), found);
        wanted.add(intent);
        return Optional.empty();
    }

    private Obstacle ownEntry(Descriptor folder) throws IOException {
        return Obstacle.curedBy(
                "setfacl -x u:%d %s"
                        .formatted(account.uid(), Shell.quote(folder.path().toString())),
                "Slotgate overrules no such entry",
                folder,
                ", and its ACL has an entry that restricts %s".formatted(account.name()));
    }

    private Obstacle foreignGroup(Descriptor folder, Intent intent) throws IOException {
        return Obstacle.curedBy(
                "chgrp %d %s"
                        .formatted(
                                intent.ifMissing().gid(),
                                Shell.quote(folder.path().toString())),
                "Slotgate never changes a group",
                folder,
                ", and %s is not in group %d"
                        .formatted(account.name(), folder.status().gid()));
    }

    private void requireCreatable(Intent intent, Optional<Descriptor> parent) throws IOException, RefusedException {
        if (intent.path().name().getBytes(UTF_8).length > NAME_MAX) {
            throw failure(
                    intent.cause(),
                    new Obstacle("one of its names is longer than " + NAME_MAX + " bytes", "use a shorter name", null));
        }
        if (parent.isPresent()) {
            requireChangeable(intent.cause(), parent.get());
        }
    }

    private void requireChangeable(Place cause, Descriptor folder) throws IOException, RefusedException {
        if (!Credentials.permit(Credentials.process(), Permission.FILL, folder)) {
            throw failure(
                    cause,
                    Obstacle.at(
                            folder,
                            ", and Slotgate itself may not change it",
                            "check that it is not immutable, on a read-only mount, or closed to Slotgate's account"));
        }
    }

    /** What will keep the account from entering a folder once the plan so far is applied. */
    public Optional<Obstacle> obstacleToEntering(Place place) throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        for (AbsolutePath path : trail.paths()) {
            Intent intent = intents.get(path);
            Optional<Descriptor> found = trail.at(path);
            Optional<Obstacle> obstacle = Optional.empty();
            if (found.isEmpty()) {
                if (intent == null || !intent.ifMissing().admits(account)) {
                    obstacle = Optional.of(Obstacle.missing(path));
                }
            } else if (intent == null || intent.role() == Role.PROVIDED) {
                obstacle = Obstacle.to(account, Permission.ENTER, found.get());
            }
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    /** Each folder that {@link #apply} would create or change, as it would leave it. */
    public Map<AbsolutePath, Ownership> pending() throws IOException, RefusedException {
        Map<AbsolutePath, Ownership> pending = new TreeMap<>();
        for (Intent intent : intents.values()) {
            Optional<Descriptor> found = tree.walk(intent.place()).target();
            if (found.isEmpty()) {
                pending.put(intent.path(), intent.ifMissing());
            } else {
                FileStatus status = found.get().status();
                int mode =
                        intent.role().repair(found.get()).applyAsInt(found.get().mode());
                pending.put(intent.path(), new Ownership(status.uid(), status.gid(), mode));
            }
        }
        return pending;
    }

    /**
     * Carries out the plan, and then asks the kernel whether the account can write each grant that met no obstacle.
     *
     * @param changes hears of each change as it is made, so also of those before a failure
     */
    public void apply(Consumer<ModeChange> changes) throws IOException, RefusedException {
        if (intents.isEmpty()) {
            // Planning has asked the kernel, and nothing changes its answers.
            return;
        }
        for (Intent intent : intents.values()) {
            if (tree.walk(intent.place()).target().isEmpty() && create(intent)) {
                changes.accept(new ModeChange(
                        intent.path().toString(),
                        null,
                        Text.mode(intent.ifMissing().mode())));
            } else {
                repair(intent, changes);
            }
        }
        for (Place place : promised) {
            PathTrail trail = tree.walk(place);
            Optional<Obstacle> obstacle = trail.obstacleTo(account, writing(trail));
            if (obstacle.isPresent()) {
                throw failure(place, obstacle.get());
            }
        }
    }

    private boolean create(Intent intent) throws IOException, RefusedException {
        return Folders.create(existing(intent.parent(), intent), intent.path().name(), intent.ifMissing(), drafts);
    }

    /** The folder may be one that somebody else has made since the plan, so the rules are checked again. */
    private void repair(Intent intent, Consumer<ModeChange> changes) throws IOException, RefusedException {
        Descriptor folder = existing(intent.place(), intent);
        FileStatus status = folder.status();
        if (!isRepairable(status)
                || !account.isIn(status.gid())
                || (intent.role() == Role.ANCESTOR && Credentials.permit(account, Permission.ENTER, folder))) {
            return;
        }
        IntUnaryOperator repair = intent.role().repair(folder);
        int before = Folders.changeMode(folder, repair);
        int after = repair.applyAsInt(before);
        if (after != before) {
            changes.accept(new ModeChange(intent.path().toString(), Text.mode(before), Text.mode(after)));
        }
    }

    private Descriptor existing(Place place, Intent intent) throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        return trail.target().orElseThrow(() -> failure(intent.cause(), Obstacle.missing(trail.path())));
    }

    private boolean isRepairable(FileStatus status) {
        return grantee.isSlot() && status.isFolder() && status.uid() == grantee.serviceUid();
    }

    private static Permission writing(PathTrail trail) throws IOException {
        Optional<Descriptor> target = trail.target();
        return target.isPresent() && !target.get().status().isFolder() ? Permission.WRITE : Permission.FILL;
    }

    /** The refusal of a place that the account has to write and cannot. */
    public RefusedException failure(Place place, Obstacle obstacle) {
        String message = "cannot prepare %s for %s: %s".formatted(place.getPath(), account.name(), obstacle.reason());
        return obstacle.blame(Refusal.of(Code.PREPARE_FAILED, message, obstacle.fix()))
                .at(place.getWritten(), AbsolutePath.of(place.getPath()))
                .exception();
    }
}
