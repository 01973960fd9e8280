package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.sandbox.step.Step;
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
public final class MountPlanner {
    private record Mount(MountClaim claim, boolean readable) {}

    private final Restrictions restrictions;
    private final Queue<MountClaim> claims = new PriorityQueue<>();
    private final List<MountLayout.Node> nodes = new ArrayList<>();
    private final List<Guard> guards = new ArrayList<>();
    private final Set<AbsolutePath> taken = new HashSet<>();
    private final Map<AbsolutePath, Mount> mounts = new HashMap<>();

    private MountPlanner(Restrictions restrictions) {
        this.restrictions = restrictions;
    }

    public static MountLayout of(Step step) throws IOException, RefusedException {
        List<MountClaim> system = SystemPaths.claims(step);
        ViewClaims view = new ViewClaims(step.view(), system);
        MountPlanner builder = new MountPlanner(Restrictions.of(step.view()));
        builder.claimAll(system);
        builder.claimAll(view.all());
        builder.build();
        return new MountLayout(builder.nodes, builder.guards, view.cwd().orElse(null));
    }

    private void claimAll(List<MountClaim> more) {
        more.forEach(claim -> claims.add(restrictions.narrow(claim)));
    }

    private void build() {
        MountClaim root = scaffold(AbsolutePath.ROOT);
        nodes.add(new MountLayout.Node(root.path(), root.content(), root.rights(), null, null, root.origin()));
        taken.add(root.path());
        mounts.put(root.path(), new Mount(root, false));
        while (!claims.isEmpty()) {
            MountClaim claim = claims.remove();
            if (!taken.contains(claim.path())) {
                Mount around = enclosing(claim.path());
                judge(claim, around).ifPresent(granted -> place(granted, around));
            }
        }
    }

    private static Optional<MountClaim> judge(MountClaim claim, Mount around) {
        MountClaim outer = around.claim();
        if (outer.role() == MountClaim.Role.BLOCKED || outer.content() instanceof MountContent.Link) {
            return Optional.empty();
        }
        boolean needed = switch (claim.role()) {
            case BLOCKED -> true;
            case HIDDEN -> outer.isBind();
            case READ_ONLY, PIN -> outer.isWritableBind();
            // A mount inside a write grant would add nothing but EXDEV.
            case WRITE, READ -> !outer.isWritableBind();
            case SYSTEM -> outer.isPublicTree() || !(claim.isBind() && outer.isBind() && around.readable());
            case VISIBLE -> !outer.isBind() || outer.role() == MountClaim.Role.SYSTEM;
            case CWD, FILLER, PASSAGE -> !outer.isBind();
        };
        if (!needed) {
            return Optional.empty();
        }
        // A Landlock rule covers all that is mounted beneath it, so there "present but unreadable" cannot be had.
        boolean wouldLeak = claim.isBind() && claim.rights() == MountRights.NONE && around.readable();
        return Optional.of(wouldLeak ? claim.emptied(MountContent.SCAFFOLD) : claim);
    }

    private void place(MountClaim claim, Mount around) {
        MountClaim outer = around.claim();
        if (outer.content() instanceof MountContent.Bind bind && bind.isPublic()) {
            placeInPublicTree(claim, around, bind.source());
        } else if (outer.isBind()) {
            add(claim, around);
        } else if (outer.rights() == MountRights.WRITE
                && claim.path().depth() > outer.path().depth() + 1) {
            // Folders made in /tmp to hold a mount would take writes that were meant for the host, and lose them.
            AbsolutePath top =
                    outer.path().resolve(claim.path().namesBelow(outer.path()).get(0));
            add(scaffold(top), around);
            place(claim, enclosing(claim.path()));
        } else if (claim.content().equals(MountContent.SCAFFOLD)
                && outer.content().equals(MountContent.SCAFFOLD)) {
            add(claim.emptied(new MountContent.Folder()), around);
        } else {
            add(claim, around);
        }
    }

    /** Not even the helper gets past a closed folder there. What lies behind one needs no cover, and a grant needs a way. */
    private void placeInPublicTree(MountClaim claim, Mount around, CheckedPath tree) {
        Optional<AbsolutePath> closed = PublicTrees.closedOnTheWay(tree, claim.path());
        if (closed.isEmpty()) {
            add(claim, around);
        } else if (claim.role() == MountClaim.Role.READ || claim.role() == MountClaim.Role.WRITE) {
            add(scaffold(closed.get()), around);
            place(claim, enclosing(claim.path()));
        }
    }

    private void add(MountClaim claim, Mount around) {
        taken.add(claim.path());
        if (!(claim.content() instanceof MountContent.Folder)) {
            boolean readable = around.readable() || claim.rights() != MountRights.NONE;
            mounts.put(claim.path(), new Mount(claim, readable));
        }
        nodes.add(node(claim, around.claim()));
        guard(claim, around).ifPresent(guards::add);
        // The tree around a pin has claimed all that is inside it already.
        if (claim.content() instanceof MountContent.Bind bind && claim.role() != MountClaim.Role.PIN) {
            claimAll(restrictions.inside(bind.source(), claim.isWritableBind()));
            if (claim.rights() != MountRights.NONE) {
                restrictions
                        .absentIn(bind.source())
                        .forEach(path -> guards.add(new Guard(Guard.Kind.BLOCKED, path, true)));
            }
        }
    }

    /** What is hidden in a system path is closed by its mode too, and a guard for it would slow every step. */
    private static Optional<Guard> guard(MountClaim claim, Mount around) {
        MountClaim outer = around.claim();
        if (!outer.isBind() || !around.readable()) {
            return Optional.empty();
        }
        Optional<Guard.Kind> kind = switch (claim.role()) {
            case BLOCKED -> Optional.of(Guard.Kind.BLOCKED);
            case READ_ONLY -> Optional.of(Guard.Kind.READ_ONLY);
            case HIDDEN -> outer.role() == MountClaim.Role.SYSTEM ? Optional.empty() : Optional.of(Guard.Kind.HIDDEN);
            default -> Optional.empty();
        };
        return kind.map(known -> new Guard(known, claim.path(), !outer.isWritableBind()));
    }

    /** An overlay numbers its inodes in its own way. */
    private static MountLayout.Node node(MountClaim claim, MountClaim outer) {
        return new MountLayout.Node(
                claim.path(),
                claim.content(),
                claim.rights(),
                outer.isBind() || outer.path().equals(SystemPaths.PROC) ? null : outer.path(),
                outer.isPublicTree() ? null : claim.checked(),
                claim.origin());
    }

    private Mount enclosing(AbsolutePath path) {
        AbsolutePath parent = path.parent().orElseThrow();
        Mount mount = mounts.get(parent);
        return mount != null ? mount : enclosing(parent);
    }

    private static MountClaim scaffold(AbsolutePath path) {
        return MountClaim.system(path, MountContent.SCAFFOLD, MountRights.NONE);
    }
}
