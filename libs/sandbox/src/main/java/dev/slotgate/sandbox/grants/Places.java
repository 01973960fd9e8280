package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Place;
import dev.slotgate.schemas.AbsolutePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A list of places with each path once, under its first spelling. */
final class Places {
    private final Map<AbsolutePath, Place> byPath = new LinkedHashMap<>();

    Places(List<Place> places) {
        places.forEach(place -> byPath.putIfAbsent(path(place), place));
    }

    static AbsolutePath path(Place place) {
        return AbsolutePath.of(place.getPath());
    }

    /** Another path under the same root, for the same reason. */
    static Place moved(Place place, AbsolutePath path) {
        return new Place(place.getWritten(), path.toString(), place.getRoot(), place.getArea());
    }

    Places with(List<Place> more) {
        return new Places(Stream.concat(byPath.values().stream(), more.stream()).toList());
    }

    /** Those that no other holds. */
    List<Place> outermost() {
        return byPath.values().stream().filter(place -> !hold(path(place))).toList();
    }

    boolean anyBelow(AbsolutePath folder) {
        return byPath.keySet().stream().anyMatch(path -> path.isBelow(folder));
    }

    /** Adds a place that the step gets without asking. */
    Places and(Optional<Place> implicit) {
        implicit.ifPresent(place -> byPath.putIfAbsent(path(place), place));
        return this;
    }

    List<Place> all() {
        return List.copyOf(byPath.values());
    }

    boolean names(AbsolutePath path) {
        return byPath.containsKey(path);
    }

    /** One of these that is {@code path} or holds it. */
    Optional<AbsolutePath> covering(AbsolutePath path) {
        return names(path) ? Optional.of(path) : path.parent().flatMap(this::covering);
    }

    /** Whether one of these holds {@code path} and is not {@code path} itself. */
    boolean hold(AbsolutePath path) {
        return path.parent().flatMap(this::covering).isPresent();
    }
}
