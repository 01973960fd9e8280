package dev.slotgate.hostfs.folders;

import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Links;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.nio.file.Path;
import java.util.List;

/** Slotgate's own keys and state, with links followed. No request may reach them. */
public record OwnFolders(List<AbsolutePath> paths) {
    public OwnFolders {
        paths = paths.stream().map(Links::follow).toList();
    }

    public static OwnFolders of(List<Path> folders) {
        return new OwnFolders(folders.stream()
                .map(path -> AbsolutePath.of(path.toAbsolutePath().toString()))
                .toList());
    }

    /** Admission cannot know where a host keeps its state. A root that was put inside it on purpose still works. */
    public void requireOutside(List<Place> places) throws RefusedException {
        for (Place place : places) {
            AbsolutePath named = AbsolutePath.of(place.getRoot());
            AbsolutePath root = Links.follow(named);
            AbsolutePath path = root.resolve(
                    String.join("/", AbsolutePath.of(place.getPath()).namesBelow(named)));
            if (paths.stream().anyMatch(own -> path.isWithin(own) && !root.isBelow(own))) {
                throw Refusal.of(
                                Code.PATH_OUTSIDE_ROOTS,
                                place.getPath() + " is among Slotgate's own keys and state, which no step may see",
                                "grant another folder")
                        .at(place.getWritten(), path)
                        .exception();
            }
        }
    }
}
