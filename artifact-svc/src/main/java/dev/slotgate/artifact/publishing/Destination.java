package dev.slotgate.artifact.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Approved;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.NewFile;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.PathTrail;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.hostfs.preparation.Preparation;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where one image goes. {@link #plan} makes every refusal that can be foreseen, and changes nothing. The service writes
 * on the account's behalf, so it does only what the account could do itself once its grant is prepared.
 */
final class Destination {
    private static final int NAME_MAX = 255;
    private static final int SETGID = 02000;
    private static final int STICKY = 01000;
    private static final int FILE_MODE = 0640;

    /** A try fails only if somebody takes the name between a look and a link. */
    private static final int TRIES = 8;

    private final HostTree tree;
    private final Approved approved;
    private final OwnerLayout layout;
    private final Drafts drafts;
    private final boolean overwrite;
    private final Preparation preparation;
    private final Place place;
    private final AbsolutePath path;
    private final AbsolutePath folderPath;

    Destination(HostTree tree, Approved approved, OwnerLayout layout, Drafts drafts, boolean overwrite) {
        this.tree = tree;
        this.approved = approved;
        this.layout = layout;
        this.drafts = drafts;
        this.overwrite = overwrite;
        this.preparation = new Preparation(tree, layout.grantee(), drafts);
        this.place = requireNonNull(approved.getDestination());
        this.path = AbsolutePath.of(place.getPath());
        this.folderPath = path.parent().orElseThrow();
    }

    void plan() throws IOException, RefusedException {
        PathTrail trail = tree.walk(place);
        for (List<Place> places : List.of(approved.getWrite(), approved.getBlocked(), approved.getReadOnly())) {
            for (Place named : places) {
                tree.walk(named);
            }
        }
        if (path.name().getBytes(UTF_8).length > NAME_MAX) {
            throw preparation.failure(
                    place, new Obstacle("its name is longer than " + NAME_MAX + " bytes", "use a shorter name", null));
        }
        for (OwnerLayout.Folder folder : layout.folders()) {
            if (path.isBelow(AbsolutePath.of(folder.place().getPath()))) {
                preparation.provide(folder.place(), folder.ownership());
            }
        }
        planFolders(trail);
        if (trail.target().isPresent()) {
            Ownership folder = preparation.pending().get(folderPath);
            requireReplaceable(
                    trail.target().get(),
                    folder != null ? folder : ownership(trail.at(folderPath).orElseThrow()));
        }
    }

    private void planFolders(PathTrail trail) throws IOException, RefusedException {
        Place grant = approved.getWrite().stream()
                .filter(write -> path.isBelow(AbsolutePath.of(write.getPath())))
                .max(Comparator.comparingInt(write -> write.getPath().length()))
                .orElseThrow();
        // A grant that the account cannot write may still hold a folder that it can.
        var unused = preparation.grant(
                Place.newBuilder(grant).setWritten(place.getWritten()).build());
        if (trail.at(folderPath).isEmpty() && !trail.existing().isEmpty()) {
            AbsolutePath deepest =
                    trail.existing().get(trail.existing().size() - 1).path();
            if (deepest.isWithin(AbsolutePath.of(grant.getPath()))) {
                requireFillable(deepest);
            }
        }
        requireFillable(folderPath);
    }

    private void requireFillable(AbsolutePath folder) throws IOException, RefusedException {
        Place wanted = Place.newBuilder(place).setPath(folder.toString()).build();
        Optional<Descriptor> found = tree.walk(wanted).target();
        Optional<Obstacle> obstacle = found.isPresent() && !found.get().status().isFolder()
                ? Optional.of(Obstacle.notAFolder(found.get()))
                : preparation.grant(wanted);
        if (obstacle.isPresent()) {
            throw preparation.failure(wanted, obstacle.get());
        }
    }

    private void requireReplaceable(Descriptor existing, Ownership folder) throws IOException, RefusedException {
        FileStatus status = existing.status();
        if (status.type() != FileStatus.Type.FILE) {
            throw refuse(Refusal.of(
                    Code.DESTINATION_EXISTS,
                    path + " exists, and is not a regular file",
                    "name the image's own file, not its folder"));
        }
        if (!overwrite) {
            throw refuse(Refusal.of(
                    Code.DESTINATION_EXISTS,
                    path + " exists, and overwrite is false",
                    "choose another name, or allow overwrite"));
        }
        long uid = layout.grantee().account().uid();
        if ((folder.mode() & STICKY) != 0 && uid != status.uid() && uid != folder.uid()) {
            Obstacle obstacle = Obstacle.at(existing, ", in a sticky folder", "choose another name, or another folder");
            String message =
                    layout.grantee().account().name() + " could not replace the file itself: " + obstacle.reason();
            throw refuse(obstacle.blame(Refusal.of(Code.DESTINATION_NOT_GRANTED, message, obstacle.fix())));
        }
    }

    /** Creates and repairs the folders. Those of Slotgate's own layout are made without a word, as for a launch. */
    void prepare(Consumer<ModeChange> changes) throws IOException, RefusedException {
        preparation.apply(change -> {
            if (change.getBefore() != null
                    || !layout.includes(AbsolutePath.of(change.getPath()))
                    || approved.getWrite().stream()
                            .anyMatch(write -> write.getPath().equals(change.getPath()))) {
                changes.accept(change);
            }
        });
    }

    /** A checked exception means that the destination is as it was. */
    void write(FileChannel image) throws IOException, RefusedException {
        Descriptor folder = tree.walk(place).at(folderPath).orElseThrow(this::moved);
        try (NewFile file = NewFile.in(folder)) {
            long size = image.size();
            for (long copied = 0; copied < size; ) {
                copied += image.transferTo(copied, size - copied, file.content());
            }
            file.seal(new Ownership(layout.own().uid(), groupIn(folder), FILE_MODE));
            name(file, folder);
            try {
                file.syncFolder();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** As for a file that the account made there itself, so that those who share a folder can read it. */
    private long groupIn(Descriptor folder) throws IOException {
        FileStatus status = folder.status();
        boolean inherited =
                (status.mode() & SETGID) != 0 && layout.grantee().account().isIn(status.gid());
        return inherited ? status.gid() : layout.own().gid();
    }

    /** Looks at the whole way afresh, since steps have had time to change it. */
    private void name(NewFile file, Descriptor folder) throws IOException, RefusedException {
        for (int tried = 0; tried < TRIES; tried++) {
            try (HostTree now = new HostTree()) {
                PathTrail trail = now.walk(place);
                if (!trail.at(folderPath).orElseThrow(this::moved).status().isSameInode(folder.status())) {
                    throw moved();
                }
                Optional<Descriptor> existing = trail.target();
                if (existing.isPresent()) {
                    requireReplaceable(existing.get(), ownership(folder));
                }
                if (existing.isPresent() ? file.replace(path.name(), drafts) : file.link(path.name())) {
                    return;
                }
            }
        }
        throw new IOException("something keeps creating and removing " + path);
    }

    private static Ownership ownership(Descriptor folder) throws IOException {
        FileStatus status = folder.status();
        return new Ownership(status.uid(), status.gid(), status.mode());
    }

    private IOException moved() {
        return new IOException(folderPath + " was moved or replaced meanwhile");
    }

    private RefusedException refuse(Refusal refusal) {
        return refusal.at(place.getWritten(), path).exception();
    }
}
