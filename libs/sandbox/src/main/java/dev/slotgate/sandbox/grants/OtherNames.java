package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.Mount;
import dev.slotgate.hostfs.TreeSearch;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the other names that restricted files have inside the grants. A restriction covers a name, not an inode. */
final class OtherNames {
    private record Inode(long device, long number) {
        static Inode of(FileStatus status) {
            return new Inode(status.device(), status.inode());
        }
    }

    private final HostTree tree;
    private final TreeSearch search;
    private final Places grants;
    private final RestrictionSearch.Finds finds;

    OtherNames(HostTree tree, TreeSearch search, Places grants, RestrictionSearch.Finds finds) {
        this.tree = tree;
        this.search = search;
        this.grants = grants;
        this.finds = finds;
    }

    /** Where the host has mounted a restricted path, a part of it, or a folder above it a second time. */
    List<Place> throughMounts(Places restricted) throws IOException, RefusedException {
        List<Mount> table = Mount.table();
        List<AbsolutePath> aliases = new ArrayList<>();
        for (Descriptor found : existing(restricted)) {
            aliases.addAll(aliases(found.checked().realPath(), table));
        }
        List<Place> places = new ArrayList<>();
        for (Place grant : grants.outermost()) {
            AbsolutePath real = Links.follow(Places.path(grant));
            for (AbsolutePath alias : aliases) {
                if (real.isWithin(alias)) {
                    places.add(grant);
                } else if (alias.isBelow(real)) {
                    places.add(Places.moved(grant, alias.rebase(real, Places.path(grant))));
                }
            }
        }
        return places;
    }

    private static List<AbsolutePath> aliases(AbsolutePath realPath, List<Mount> table) throws IOException {
        Mount holder = Mount.holding(realPath, table).orElseThrow(() -> new IOException("no mount holds " + realPath));
        AbsolutePath source = realPath.rebase(holder.point(), holder.source());
        List<AbsolutePath> aliases = new ArrayList<>();
        for (Mount mount : table) {
            boolean holdsIt = source.isWithin(mount.source());
            if (mount.device().equals(holder.device())
                    && (holdsIt || mount.source().isWithin(source))) {
                AbsolutePath alias = holdsIt ? source.rebase(mount.source(), mount.point()) : mount.point();
                if (!alias.isWithin(realPath) && Mount.holding(alias, table).equals(Optional.of(mount))) {
                    aliases.add(alias);
                }
            }
        }
        return aliases;
    }

    /** The grants are searched only if some restricted file has a name outside the restricted paths. */
    List<Place> throughHardLinks(Places restricted, Places covered) throws IOException, RefusedException {
        Places searched = grants.with(foldersInSystemPaths(restricted));
        Set<Inode> linked = searched.all().isEmpty() ? Set.of() : linkedOutside(restricted);
        List<Place> places = new ArrayList<>();
        for (Place grant : linked.isEmpty() ? List.<Place>of() : searched.outermost()) {
            visitAll(grant, entry -> {
                if (covered.covering(entry.path()).isPresent()) {
                    return false;
                }
                if (linked.contains(Inode.of(entry.status()))) {
                    places.add(finds.add(grant, entry));
                }
                return true;
            });
        }
        return places;
    }

    /** The system paths are too large to search, and a package keeps a program's names side by side. */
    private static List<Place> foldersInSystemPaths(Places restricted) {
        return restricted.all().stream()
                .flatMap(place -> Places.path(place).parent().filter(View::isSystemPath).stream()
                        .map(folder -> new Place(place.getWritten(), folder.toString(), folder.toString(), Area.HOST)))
                .toList();
    }

    private Set<Inode> linkedOutside(Places restricted) throws IOException, RefusedException {
        Map<Inode, Long> namesLeft = new HashMap<>();
        for (Place place : restricted.outermost()) {
            visitAll(place, entry -> {
                FileStatus status = entry.status();
                if (!status.isFolder() && status.links() > 1) {
                    namesLeft.put(Inode.of(status), namesLeft.getOrDefault(Inode.of(status), status.links()) - 1);
                }
                return true;
            });
        }
        namesLeft.values().removeIf(left -> left == 0);
        return namesLeft.keySet();
    }

    private void visitAll(Place place, TreeSearch.Visitor visitor) throws IOException, RefusedException {
        Optional<Descriptor> top = tree.walk(place).target();
        if (top.isPresent()
                && visitor.visit(
                        new TreeSearch.Entry(top.get().path(), true, top.get().status()))) {
            search.below(top.get(), visitor);
        }
    }

    private List<Descriptor> existing(Places places) throws IOException, RefusedException {
        List<Descriptor> existing = new ArrayList<>();
        for (Place place : places.outermost()) {
            tree.walk(place).target().ifPresent(existing::add);
        }
        return existing;
    }
}
