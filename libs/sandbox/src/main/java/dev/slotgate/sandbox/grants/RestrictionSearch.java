package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.TreeSearch;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.PathPattern;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Turns {@code blocked} and {@code readOnly} into every name by which the step could reach what they mean. */
final class RestrictionSearch {
    /** Each is a mount, and is looked at around each of the step's calls. */
    static final int MOST_FOUND = 1024;

    private final HostTree tree;
    private final RequestedPaths requested;
    private final Consumer<Notice> notices;
    private final TreeSearch search = new TreeSearch(TreeSearch.MOST_NAMES);
    private int found;

    RestrictionSearch(HostTree tree, RequestedPaths requested, Consumer<Notice> notices) {
        this.tree = tree;
        this.requested = requested;
        this.notices = notices;
    }

    RequestedPaths complete() throws RefusedException {
        Places blocked = allNames(Restriction.BLOCKED, new Places(List.of()));
        return requested.restricting(blocked, allNames(Restriction.READ_ONLY, blocked));
    }

    private Places allNames(Restriction field, Places blocked) throws RefusedException {
        if (field.in(requested).all().isEmpty()) {
            return field.in(requested);
        }
        try {
            Places named = new Places(List.of());
            for (Place place : field.in(requested).all()) {
                named = named.with(PathPattern.of(place).isPlain() ? List.of(place) : matches(field, place));
            }
            OtherNames others = new OtherNames(tree, search, field.grants(requested), this::counted);
            Places mounted = named.with(others.throughMounts(named));
            return mounted.with(others.throughHardLinks(named, mounted.with(blocked.all())));
        } catch (IOException e) {
            throw Refusal.of(
                            Code.BLOCK_UNENFORCEABLE,
                            "the launcher cannot tell what %s covers: %s".formatted(field, e.getMessage()),
                            "let the launcher read that folder (on NFS, export it with no_root_squash), or restrict a"
                                    + " path that it can read")
                    .exception();
        }
    }

    private List<Place> matches(Restriction field, Place pattern) throws IOException, RefusedException {
        List<Place> matches = new PatternSearch(tree, search, requested, pattern, this::counted).matches();
        if (matches.isEmpty()) {
            notices.accept(NoticeCode.BLOCK_MISSING.notice(
                    "the %s pattern %s matches nothing that the step can reach".formatted(field, pattern.getPath()),
                    Places.path(pattern)));
        }
        return matches;
    }

    private Place counted(Place under, TreeSearch.Entry entry) throws RefusedException {
        if (!entry.spelt()) {
            throw Refusal.of(
                            Code.BLOCK_UNENFORCEABLE,
                            entry.path() + " has to be restricted, and its name is not UTF-8",
                            "rename it, or restrict the folder that holds it")
                    .exception();
        }
        if (++found > MOST_FOUND) {
            throw Refusal.of(
                            Code.TOO_LARGE,
                            "patterns and hard links in blocked and readOnly come to more than %d paths, such as %s"
                                    .formatted(MOST_FOUND, entry.path()),
                            "restrict the folders that hold them")
                    .exception();
        }
        return Places.moved(under, entry.path());
    }

    /** Makes a place of an entry that was found under another. */
    @FunctionalInterface
    interface Finds {
        Place add(Place under, TreeSearch.Entry entry) throws RefusedException;
    }
}
