package dev.slotgate.launcher.workspace;

import dev.slotgate.events.Place;
import dev.slotgate.schemas.AbsolutePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A list of places with each path once, under its first spelling. */
final class Places {
    private final Map<AbsolutePath, Place> byPath = new LinkedHashMap<>();

    Places(List<Place> places) {
        places.forEach(place -> byPath.putIfAbsent(path(place), place));
    }

    static AbsolutePath path(Place place) {
        return AbsolutePath.of(place.getPath());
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
        return byPath.keySet().stream().filter(path::isWithin).findFirst();
    }

    /** Whether one of these holds {@code path} and is not {@code path} itself. */
    boolean hold(AbsolutePath path) {
        return byPath.keySet().stream().anyMatch(path::isBelow);
    }
}
