package dev.slotgate.launcher.sandbox;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/**
 * Decides a step's mounts and Landlock rules. It takes the claims from the root down, and judges each by the mount that
 * encloses it. The first claim to be placed at a path keeps it.
 */
final class LayoutBuilder {
    private record Mount(Claim claim, boolean common, boolean readable) {}

    private final Restrictions restrictions;
    private final Queue<Claim> claims = new PriorityQueue<>();
    private final List<Layout.Node> common = new ArrayList<>();
    private final List<Layout.Node> own = new ArrayList<>();
    private final List<Guard> guards = new ArrayList<>();
    private final Set<AbsolutePath> taken = new HashSet<>();
    private final Map<AbsolutePath, Mount> mounts = new HashMap<>();

    private LayoutBuilder(Restrictions restrictions) {
        this.restrictions = restrictions;
    }

    static Layout of(Step step, HostSystem host) throws IOException, RefusedException {
        List<Claim> system = SystemPaths.claims(step, host);
        ViewClaims view = new ViewClaims(step.view(), system);
        LayoutBuilder builder = new LayoutBuilder(Restrictions.of(step.view(), host));
        builder.claimAll(system);
        builder.claimAll(view.all());
        builder.build();
        return new Layout(
                builder.common, builder.own, builder.guards, view.cwd().orElse(null));
    }

    private void claimAll(List<Claim> more) {
        more.forEach(claim -> claims.add(restrictions.narrow(claim)));
    }

    private void build() {
        Claim root = scaffold(AbsolutePath.ROOT);
        common.add(new Layout.Node(root.path(), root.content(), root.exposure(), null, null, root.origin()));
        taken.add(root.path());
        mounts.put(root.path(), new Mount(root, true, false));
        while (!claims.isEmpty()) {
            Claim claim = claims.remove();
            if (!taken.contains(claim.path())) {
                Mount around = enclosing(claim.path());
                judge(claim, around).ifPresent(granted -> place(granted, around));
            }
        }
    }

    private static Optional<Claim> judge(Claim claim, Mount around) {
        Claim outer = around.claim();
        if (outer.role() == Claim.Role.BLOCKED || outer.content() instanceof Content.Link) {
            return Optional.empty();
        }
        boolean needed = switch (claim.role()) {
            case BLOCKED -> true;
            case HIDDEN -> outer.isBind();
            case READ_ONLY, PIN -> outer.isWritableBind();
            // A mount inside a write grant would add nothing but EXDEV.
            case WRITE, READ -> !outer.isWritableBind();
            case SYSTEM -> outer.isPublicTree() || !(claim.isBind() && outer.isBind() && around.readable());
            case VISIBLE -> !outer.isBind() || outer.role() == Claim.Role.SYSTEM;
            case CWD, PASSAGE -> !outer.isBind();
        };
        if (!needed) {
            return Optional.empty();
        }
        // A Landlock rule covers all that is mounted beneath it, so there "present but unreadable" cannot be had.
        boolean wouldLeak = claim.isBind() && claim.exposure() == Exposure.NONE && around.readable();
        return Optional.of(wouldLeak ? claim.emptied(Content.SCAFFOLD) : claim);
    }

    private void place(Claim claim, Mount around) {
        Claim outer = around.claim();
        if (outer.content() instanceof Content.Bind bind && bind.isPublic()) {
            placeInPublicTree(claim, around, bind.source());
        } else if (outer.isBind()) {
            add(claim, around);
        } else if (outer.exposure() == Exposure.WRITE
                && claim.path().depth() > outer.path().depth() + 1) {
            // Folders made in /tmp to hold a mount would take writes that were meant for the host, and lose them.
            AbsolutePath top =
                    outer.path().resolve(claim.path().namesBelow(outer.path()).get(0));
            add(scaffold(top), around);
            place(claim, enclosing(claim.path()));
        } else if (claim.content().equals(Content.SCAFFOLD) && outer.content().equals(Content.SCAFFOLD)) {
            add(claim.emptied(new Content.Folder()), around);
        } else {
            add(claim, around);
        }
    }

    /** Not even the helper gets past a closed folder there. What lies behind one needs no cover, and a grant needs a way. */
    private void placeInPublicTree(Claim claim, Mount around, CheckedPath tree) {
        Optional<AbsolutePath> closed = PublicTrees.closedOnTheWay(tree, claim.path());
        if (closed.isEmpty()) {
            add(claim, around);
        } else if (claim.role() == Claim.Role.READ || claim.role() == Claim.Role.WRITE) {
            add(scaffold(closed.get()), around);
            place(claim, enclosing(claim.path()));
        }
    }

    private void add(Claim claim, Mount around) {
        taken.add(claim.path());
        boolean isCommon = around.common() && SystemPaths.isCommon(claim);
        if (!(claim.content() instanceof Content.Folder)) {
            boolean readable = around.readable() || claim.exposure() != Exposure.NONE;
            mounts.put(claim.path(), new Mount(claim, isCommon, readable));
        }
        (isCommon ? common : own).add(node(claim, around.claim()));
        guard(claim, around).ifPresent(guards::add);
        // The tree around a pin has claimed all that is inside it already.
        if (claim.content() instanceof Content.Bind bind && claim.role() != Claim.Role.PIN) {
            claimAll(restrictions.inside(bind.source(), claim.isWritableBind()));
            if (claim.exposure() != Exposure.NONE) {
                restrictions
                        .absentIn(bind.source())
                        .forEach(path -> guards.add(new Guard(Guard.Kind.BLOCKED, path, true)));
            }
        }
    }

    /** What is hidden in a system path is closed by its mode too, and a guard for it would slow every step. */
    private static Optional<Guard> guard(Claim claim, Mount around) {
        Claim outer = around.claim();
        if (!outer.isBind() || !around.readable()) {
            return Optional.empty();
        }
        Optional<Guard.Kind> kind = switch (claim.role()) {
            case BLOCKED -> Optional.of(Guard.Kind.BLOCKED);
            case READ_ONLY -> Optional.of(Guard.Kind.READ_ONLY);
            case HIDDEN -> outer.role() == Claim.Role.SYSTEM ? Optional.empty() : Optional.of(Guard.Kind.HIDDEN);
            default -> Optional.empty();
        };
        return kind.map(known -> new Guard(known, claim.path(), !outer.isWritableBind()));
    }

    /** An overlay numbers its inodes in its own way. */
    private static Layout.Node node(Claim claim, Claim outer) {
        return new Layout.Node(
                claim.path(),
                claim.content(),
                claim.exposure(),
                outer.isBind() || outer.path().equals(SystemPaths.PROC) ? null : outer.path(),
                outer.isPublicTree() ? null : claim.checked(),
                claim.origin());
    }

    private Mount enclosing(AbsolutePath path) {
        AbsolutePath parent = path.parent().orElseThrow();
        Mount mount = mounts.get(parent);
        return mount != null ? mount : enclosing(parent);
    }

    private static Claim scaffold(AbsolutePath path) {
        return Claim.system(path, Content.SCAFFOLD, Exposure.NONE);
    }
}
