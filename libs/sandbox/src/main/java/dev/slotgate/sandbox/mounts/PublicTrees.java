package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Mount;
import dev.slotgate.hostfs.TreeSearch;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps the system paths to what any user of the host may read. Under root, the helper shows a tree through an overlay that
 * has no rights of its own. That slows every lookup, so it is used where an account can have private files: everywhere for
 * root's own ids, and in /etc for all others. Where there can be no overlay, the private files are found and hidden.
 */
final class PublicTrees {
    static final int OTHERS_READ = 04;
    static final int OTHERS_ENTER = 01;

    private static final boolean AS_ROOT = Credentials.process().uid() == 0;

    /** What runtimes size their pools from. The whole of /sys is too large to search. */
    private static final List<AbsolutePath> SIZES = Stream.of(
                    "devices/system/cpu", "devices/system/node", "kernel/mm/transparent_hugepage", "fs/cgroup")
            .map(SystemPaths.SYS::resolve)
            .toList();

    private PublicTrees() {}

    static List<MountClaim> shownTo(UnixAccount account, List<MountClaim> claims) throws IOException, RefusedException {
        if (!AS_ROOT) {
            return claims;
        }
        return account.hasRootsIds() ? forRoot(claims) : overlay(claims, SystemPaths.ETC::equals);
    }

    /** What has to be hidden in /etc for want of an overlay, unless it is granted. */
    static List<AbsolutePath> privateSettings() throws IOException, RefusedException {
        return AS_ROOT ? List.of() : privateIn(SystemPaths.ETC, folder -> true);
    }

    /** The kernel's own file systems take no overlay. */
    private static List<MountClaim> forRoot(List<MountClaim> claims) throws IOException, RefusedException {
        List<MountClaim> replaced = new ArrayList<>(overlay(claims, path -> !path.equals(SystemPaths.SYS)));
        replaced.removeIf(claim -> claim.path().equals(SystemPaths.SYS));
        for (AbsolutePath part : SIZES) {
            HostPaths.find(part)
                    .ifPresent(found -> replaced.add(MountClaim.bind(MountClaim.Role.SYSTEM, found, MountRights.READ)));
        }
        List<AbsolutePath> closed = privateIn(SystemPaths.PROC, PublicTrees::holdsTheHostsSettings);
        closed.addAll(privateIn(SIZES.get(0), folder -> true));
        for (AbsolutePath shared : kernelEntries()) {
            if (!closed.contains(shared)) {
                boolean folder = Files.isDirectory(HostPaths.toFile(shared));
                replaced.add(MountClaim.bind(
                        MountClaim.Role.SYSTEM, HostPaths.unchecked(shared, shared, folder), MountRights.READ));
            }
        }
        for (AbsolutePath path : closed) {
            replaced.add(MountClaim.system(
                    path, MountContent.mask(Files.isDirectory(HostPaths.toFile(path))), MountRights.NONE));
        }
        return replaced;
    }

    /** All in /proc that is no process's. Root could write these, or change their modes for the host, with no capability. */
    private static List<AbsolutePath> kernelEntries() throws IOException {
        try (Stream<Path> entries = Files.list(HostPaths.toFile(SystemPaths.PROC))) {
            return entries.filter(
                            entry -> !entry.getFileName().toString().matches("[0-9]+") && !Files.isSymbolicLink(entry))
                    .map(HostPaths::nameOf)
                    .toList();
        }
    }

    /** A step has a network of its own, and nothing is mounted in its /proc. */
    private static boolean holdsTheHostsSettings(AbsolutePath folder) {
        return folder.isWithin(SystemPaths.PROC.resolve("sys"))
                && !Set.of("net", "binfmt_misc").contains(folder.name());
    }

    /** An overlay ends at a mount, so each mount inside is claimed as well. */
    private static List<MountClaim> overlay(List<MountClaim> claims, Predicate<AbsolutePath> chosen)
            throws IOException {
        List<Mount> table = Mount.table();
        List<MountClaim> replaced = new ArrayList<>();
        for (MountClaim claim : claims) {
            if (claim.content() instanceof MountContent.Bind bind
                    && bind.source().directory()
                    && chosen.test(claim.path())) {
                replaced.add(MountClaim.publicTree(bind.source()));
                for (AbsolutePath point : mountPoints(bind.source(), table)) {
                    HostPaths.find(point).map(PublicTrees::mounted).ifPresent(replaced::add);
                }
            } else {
                replaced.add(claim);
            }
        }
        return List.copyOf(replaced);
    }

    private static List<AbsolutePath> mountPoints(CheckedPath tree, List<Mount> table) {
        return table.stream()
                .map(Mount::point)
                .filter(point -> point.isBelow(tree.realPath()))
                .map(point -> HostPaths.project(point, tree))
                .distinct()
                .toList();
    }

    private static MountClaim mounted(CheckedPath found) {
        if (found.directory()) {
            return MountClaim.publicTree(found);
        }
        return lacks(found.realPath(), OTHERS_READ)
                ? MountClaim.hidden(found)
                : MountClaim.bind(MountClaim.Role.SYSTEM, found, MountRights.READ);
    }

    /** The first folder, from the top of a public tree down to a path in it, that nobody gets past. */
    static Optional<AbsolutePath> closedOnTheWay(CheckedPath tree, AbsolutePath path) {
        return IntStream.range(tree.path().depth(), path.depth())
                .mapToObj(depth -> new AbsolutePath(path.names().subList(0, depth)))
                .filter(folder -> lacks(folder.rebase(tree.path(), tree.realPath()), OTHERS_ENTER))
                .findFirst();
    }

    static boolean lacks(AbsolutePath realPath, int right) {
        return HostFiles.at(realPath)
                .filter(status -> (status.mode() & right) == 0)
                .isPresent();
    }

    /** What this process may read in a tree, and others may not. */
    static List<AbsolutePath> privateIn(AbsolutePath tree, Predicate<AbsolutePath> descend)
            throws IOException, RefusedException {
        List<AbsolutePath> found = new ArrayList<>();
        Optional<Descriptor> top = Descriptor.openRoot(tree);
        if (top.isPresent()) {
            try (Descriptor folder = top.get()) {
                new TreeSearch(TreeSearch.MOST_NAMES).below(folder, entry -> {
                    int needed = entry.status().isFolder() ? OTHERS_READ | OTHERS_ENTER : OTHERS_READ;
                    boolean open = (entry.status().mode() & needed) == needed;
                    if (!open && Files.isReadable(HostPaths.toFile(entry.path()))) {
                        found.add(entry.path());
                    }
                    return open && descend.test(entry.path());
                });
            }
        }
        return found;
    }

    /** Shows a file or folder that any user may read, without what is private in it. A socket or a device is left out. */
    static List<MountClaim> publicPartOf(CheckedPath found) throws IOException, RefusedException {
        MountClaim whole = MountClaim.bind(MountClaim.Role.SYSTEM, found, MountRights.READ);
        if (!found.directory()) {
            return Files.isRegularFile(HostPaths.toFile(found.realPath())) ? List.of(whole) : List.of();
        }
        if (AS_ROOT) {
            return overlay(List.of(whole), path -> true);
        }
        List<MountClaim> claims = new ArrayList<>(List.of(whole));
        for (AbsolutePath closed : privateIn(found.realPath(), folder -> true)) {
            HostPaths.find(closed).map(MountClaim::hidden).ifPresent(claims::add);
        }
        return claims;
    }
}
