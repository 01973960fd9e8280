package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Place;
import java.util.Optional;

/** What an approval asks for, together with what its account gets without asking. */
record RequestedPaths(
        ImplicitPaths layout,
        Places read,
        Places write,
        Places blocked,
        Places readOnly,
        Optional<Place> cwd,
        Optional<Place> outputDir) {

    static RequestedPaths of(Approved approved, ImplicitPaths layout) {
        Optional<Place> outputDir = Optional.ofNullable(approved.getOutputDir());
        return new RequestedPaths(
                layout,
                new Places(approved.getRead()).and(layout.run()),
                new Places(approved.getWrite()).and(outputDir).and(layout.home()),
                new Places(approved.getBlocked()),
                new Places(approved.getReadOnly()),
                Optional.ofNullable(approved.getCwd()),
                outputDir);
    }

    RequestedPaths restricting(Places allBlocked, Places allReadOnly) {
        return new RequestedPaths(layout, read, write, allBlocked, allReadOnly, cwd, outputDir);
    }

    boolean isOutputDir(Place place) {
        return outputDir
                .filter(folder -> folder.getPath().equals(place.getPath()))
                .isPresent();
    }

    boolean isImplicit(Place place) {
        return layout.run().equals(Optional.of(place)) || layout.home().equals(Optional.of(place));
    }
}
