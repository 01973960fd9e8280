package dev.slotgate.launcher.sandbox;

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
    private record Mount(Claim claim, int index, boolean readable) {}

    private final Restrictions restrictions;
    private final Queue<Claim> claims = new PriorityQueue<>();
    private final List<Layout.Node> nodes = new ArrayList<>();
    private final Set<AbsolutePath> taken = new HashSet<>();
    private final Map<AbsolutePath, Mount> mounts = new HashMap<>();

    private LayoutBuilder(Restrictions restrictions) {
        this.restrictions = restrictions;
    }

    static Layout of(Step step) throws IOException, RefusedException {
        List<Claim> system = SystemPaths.claims(step);
        ViewClaims view = new ViewClaims(step.view(), system);
        LayoutBuilder builder = new LayoutBuilder(Restrictions.of(step.view()));
        builder.claimAll(system);
        builder.claimAll(view.all());
        return new Layout(builder.build(), view.cwd().orElse(null));
    }

    private void claimAll(List<Claim> more) {
        more.stream().map(restrictions::narrow).forEach(claims::add);
    }

    private List<Layout.Node> build() {
        add(scaffold(AbsolutePath.ROOT), Layout.Node.ON_HOST, false);
        while (!claims.isEmpty()) {
            Claim claim = claims.remove();
            if (!taken.contains(claim.path())) {
                Mount around = enclosing(claim.path());
                judge(claim, around).ifPresent(granted -> place(granted, around));
            }
        }
        return List.copyOf(nodes);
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
            case SYSTEM -> !(claim.isBind() && outer.isBind() && around.readable());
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
        if (outer.isBind()) {
            add(claim, Layout.Node.ON_HOST, around.readable());
        } else if (outer.exposure() == Exposure.WRITE
                && claim.path().depth() > outer.path().depth() + 1) {
            // Folders made in /tmp to hold a mount would take writes that were meant for the host, and lose them.
            AbsolutePath top =
                    outer.path().resolve(claim.path().namesBelow(outer.path()).get(0));
            add(scaffold(top), around.index(), around.readable());
            place(claim, enclosing(claim.path()));
        } else if (claim.content().equals(Content.SCAFFOLD) && outer.content().equals(Content.SCAFFOLD)) {
            add(claim.emptied(new Content.Folder()), around.index(), around.readable());
        } else {
            add(claim, around.index(), around.readable());
        }
    }

    private void add(Claim claim, int holder, boolean beneathRule) {
        taken.add(claim.path());
        if (!(claim.content() instanceof Content.Folder)) {
            boolean readable = beneathRule || claim.exposure() != Exposure.NONE;
            mounts.put(claim.path(), new Mount(claim, nodes.size(), readable));
        }
        nodes.add(new Layout.Node(
                claim.path(), claim.content(), claim.exposure(), holder, claim.checked(), claim.origin()));
        // The tree around a pin has claimed all that is inside it already.
        if (claim.content() instanceof Content.Bind bind && claim.role() != Claim.Role.PIN) {
            claimAll(restrictions.inside(bind.source(), claim.isWritableBind()));
        }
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
