package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.TreeSearch;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.PathPattern;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds what one pattern matches. It looks only where the step can reach, which keeps the search short and the names in
 * other users' folders out of the result.
 */
final class PatternSearch {
    private final HostTree tree;
    private final TreeSearch search;
    private final Place place;
    private final PathPattern pattern;
    private final Places grants;
    private final RestrictionSearch.Finds finds;
    private final List<Place> matches = new ArrayList<>();
    private final List<AbsolutePath> links = new ArrayList<>();

    PatternSearch(
            HostTree tree, TreeSearch search, RequestedPaths requested, Place place, RestrictionSearch.Finds finds) {
        this.tree = tree;
        this.search = search;
        this.place = place;
        this.pattern = PathPattern.of(place);
        this.grants = Restriction.BLOCKED.grants(requested);
        this.finds = finds;
    }

    /** A link is among them if it leads to a match that nothing else covers, and is then refused like any other link. */
    List<Place> matches() throws IOException, RefusedException {
        Place base = Places.moved(place, pattern.base());
        Optional<Descriptor> folder = tree.walk(base).target();
        if (folder.isEmpty()) {
            return List.of();
        }
        if (pattern.matches(pattern.base())) {
            return List.of(base);
        }
        search.below(folder.get(), this::visit);
        List<AbsolutePath> covered =
                matches.stream().map(Places::path).map(Links::follow).toList();
        for (AbsolutePath link : links) {
            if (!matchesThrough(link).stream().allMatch(path -> covered.stream().anyMatch(path::isWithin))) {
                matches.add(Places.moved(place, link));
            }
        }
        return matches;
    }

    private boolean visit(TreeSearch.Entry entry) throws RefusedException {
        AbsolutePath path = entry.path();
        if (!isInReach(path)) {
            return false;
        }
        if (entry.status().type() == FileStatus.Type.LINK) {
            if (pattern.spellsOut(path) || (pattern.mayMatchBelow(path) && leadsToAnotherPartOfTheGrants(path))) {
                links.add(path);
            }
            return false;
        }
        if (pattern.matches(path)) {
            matches.add(finds.add(place, entry));
            return false;
        }
        return entry.status().isFolder() && pattern.mayMatchBelow(path);
    }

    /** What a link leads to below the pattern's base is searched under its own name. */
    private boolean leadsToAnotherPartOfTheGrants(AbsolutePath link) {
        AbsolutePath target = Links.follow(link);
        return !target.isWithin(Links.follow(pattern.base()))
                && grants.all().stream().map(Places::path).map(Links::follow).anyMatch(target::isWithin);
    }

    private boolean isInReach(AbsolutePath path) {
        return grants.covering(path).isPresent() || grants.anyBelow(path) || View.isOnSystemPath(path);
    }

    private List<AbsolutePath> matchesThrough(AbsolutePath link) throws IOException, RefusedException {
        if (pattern.matches(link)) {
            return List.of(Links.follow(link));
        }
        List<AbsolutePath> through = new ArrayList<>();
        Optional<Descriptor> target = Descriptor.openUnlessLooping(link);
        if (target.isPresent()) {
            try (Descriptor folder = target.get()) {
                search.below(folder, entry -> {
                    if (pattern.matches(entry.path())) {
                        through.add(Links.follow(entry.path()));
                        return false;
                    }
                    return pattern.mayMatchBelow(entry.path());
                });
            }
        }
        return through;
    }
}
