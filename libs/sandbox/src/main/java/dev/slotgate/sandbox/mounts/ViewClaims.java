package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Turns a view into claims, each at a path that can be reached in the step's root without following a link. */
final class ViewClaims {
    private final View view;
    private final List<MountClaim> system;
    private final List<CheckedPath> trees = new ArrayList<>();

    ViewClaims(View view, List<MountClaim> system) {
        this.view = view;
        this.system = system;
        system.stream().map(MountClaim::checked).filter(Objects::nonNull).forEach(trees::add);
        List.of(view.visible(), view.read(), view.write()).forEach(trees::addAll);
        Optional.ofNullable(view.cwd()).ifPresent(trees::add);
    }

    List<MountClaim> all() throws RefusedException {
        List<MountClaim> claims = new ArrayList<>();
        for (CheckedPath path : view.write()) {
            claims.add(MountClaim.bind(MountClaim.Role.WRITE, mountable(path, true), MountRights.WRITE));
        }
        for (CheckedPath path : view.read()) {
            claims.add(MountClaim.bind(MountClaim.Role.READ, mountable(path, false), MountRights.READ));
        }
        for (CheckedPath path : view.blocked()) {
            claims.add(MountClaim.blocked(mountable(path, false)));
        }
        for (CheckedPath path : view.visible()) {
            present(MountClaim.Role.VISIBLE, reachable(path)).ifPresent(claims::add);
            // A system tree would otherwise show it, readable, under its other name.
            if (system.stream()
                    .anyMatch(claim -> claim.isBind() && path.realPath().isBelow(claim.path()))) {
                present(MountClaim.Role.VISIBLE, HostPaths.shownAt(path.realPath(), path))
                        .ifPresent(claims::add);
            }
        }
        cwd().flatMap(path -> present(MountClaim.Role.CWD, path)).ifPresent(claims::add);
        return claims;
    }

    Optional<CheckedPath> cwd() {
        return Optional.ofNullable(view.cwd()).map(this::reachable);
    }

    private static Optional<MountClaim> present(MountClaim.Role role, CheckedPath path) {
        return isSandboxOwn(path) ? Optional.empty() : Optional.of(MountClaim.bind(role, path, MountRights.NONE));
    }

    private CheckedPath mountable(CheckedPath path, boolean writable) throws RefusedException {
        if (isSandboxOwn(path) || (writable && path.realPath().isWithin(SystemPaths.SYS))) {
            throw Refusal.of(
                            Code.GRANT_TOO_WIDE,
                            path.path() + " cannot be granted or blocked: a step has its own /, /proc and /dev, "
                                    + "and /sys is always read-only",
                            "name the folders that the command needs")
                    .at(path.path().toString(), path.realPath())
                    .exception();
        }
        return reachable(path);
    }

    private static boolean isSandboxOwn(CheckedPath checked) {
        return isSandboxOwn(checked.path()) || isSandboxOwn(checked.realPath());
    }

    private static boolean isSandboxOwn(AbsolutePath path) {
        return path.equals(AbsolutePath.ROOT)
                || path.isWithin(SystemPaths.PROC)
                || (path.isWithin(SystemPaths.DEV) && !path.isWithin(SystemPaths.SHM));
    }

    /** Where the step sees a link on the way to a path, the path goes to where that link leads. */
    private CheckedPath reachable(CheckedPath path) {
        if (path.path().equals(path.realPath())) {
            return path;
        }
        boolean behindSystemLink = system.stream()
                .anyMatch(claim -> claim.content() instanceof MountContent.Link
                        && path.path().isWithin(claim.path()));
        boolean behindLinkInTree = trees.stream().anyMatch(tree -> !isSandboxOwn(tree) && linksTo(tree, path));
        return behindSystemLink || behindLinkInTree ? HostPaths.shownAt(path.realPath(), path) : path;
    }

    private static boolean linksTo(CheckedPath tree, CheckedPath path) {
        return path.path().isBelow(tree.path())
                && !(path.realPath().isWithin(tree.realPath())
                        && HostPaths.project(path.realPath(), tree).equals(path.path()));
    }
}
