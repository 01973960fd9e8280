package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A view's blocked, hidden and read-only paths. They are matched by their link-free names, so they hold in every tree
 * that shows them, under whatever spelling.
 */
record Restrictions(
        List<CheckedPath> blocked, List<CheckedPath> hidden, List<CheckedPath> readOnly, List<AbsolutePath> absent) {
    static Restrictions of(View view) throws IOException, RefusedException {
        List<CheckedPath> hidden = new ArrayList<>();
        for (AbsolutePath path : view.hidden()) {
            HostPaths.find(path).ifPresent(hidden::add);
        }
        for (AbsolutePath path : PublicTrees.privateSettings()) {
            HostPaths.find(path)
                    .filter(found -> !covers(view.read(), found) && !covers(view.write(), found))
                    .ifPresent(hidden::add);
        }
        return new Restrictions(view.blocked(), hidden, view.readOnly(), view.absent());
    }

    /** The names in a mounted tree under which nothing may appear. */
    List<AbsolutePath> absentIn(CheckedPath tree) {
        return absent.stream()
                .filter(path -> path.isBelow(tree.realPath()))
                .map(path -> HostPaths.project(path, tree))
                .toList();
    }

    /** What is left of a claim to show a tree, given the restrictions at and above that tree. */
    MountClaim narrow(MountClaim claim) {
        if (claim.role() == MountClaim.Role.PIN || !(claim.content() instanceof MountContent.Bind bind)) {
            return claim;
        }
        CheckedPath tree = bind.source();
        if (covers(blocked, tree)) {
            return MountClaim.blocked(tree);
        }
        if (isAmong(hidden, tree)) {
            return claim.emptied(MountClaim.hidden(tree).content());
        }
        if (claim.role() == MountClaim.Role.CWD && covers(hidden, tree)) {
            return claim.emptied(MountContent.SCAFFOLD);
        }
        if (claim.isWritableBind() && covers(readOnly, tree)) {
            return MountClaim.bind(claim.role(), tree, MountRights.READ);
        }
        return claim;
    }

    /** The claims that enforce the restrictions inside a mounted tree. */
    List<MountClaim> inside(CheckedPath tree, boolean writable) {
        List<MountClaim> claims = new ArrayList<>();
        below(tree, blocked).forEach(path -> claims.add(MountClaim.blocked(path)));
        below(tree, hidden).forEach(path -> claims.add(MountClaim.hidden(path)));
        if (writable) {
            below(tree, readOnly)
                    .forEach(path -> claims.add(MountClaim.bind(MountClaim.Role.READ_ONLY, path, MountRights.READ)));
            for (MountClaim restriction : List.copyOf(claims)) {
                claims.addAll(pins(tree, restriction.path()));
            }
        }
        return claims;
    }

    /** A mount point cannot be renamed. Otherwise a step could move a restricted path to where no later launch looks. */
    private static List<MountClaim> pins(CheckedPath tree, AbsolutePath restricted) {
        List<String> names = restricted.namesBelow(tree.path());
        return IntStream.range(1, names.size())
                .mapToObj(depth -> String.join("/", names.subList(0, depth)))
                .map(way -> HostPaths.unchecked(
                        tree.path().resolve(way), tree.realPath().resolve(way), true))
                .map(folder -> MountClaim.bind(MountClaim.Role.PIN, folder, MountRights.WRITE))
                .toList();
    }

    private static boolean covers(List<CheckedPath> paths, CheckedPath tree) {
        return !paths.isEmpty()
                && paths.stream().anyMatch(path -> tree.realPath().isWithin(path.realPath()));
    }

    private static boolean isAmong(List<CheckedPath> paths, CheckedPath tree) {
        for (CheckedPath path : paths) {
            if (path.realPath().equals(tree.realPath())) {
                return true;
            }
        }
        return false;
    }

    private static List<CheckedPath> below(CheckedPath tree, List<CheckedPath> paths) {
        List<CheckedPath> shown = new ArrayList<>();
        for (CheckedPath path : paths) {
            if (path.realPath().isBelow(tree.realPath())) {
                shown.add(HostPaths.shownAt(HostPaths.project(path.realPath(), tree), path));
            }
        }
        return shown;
    }
}
