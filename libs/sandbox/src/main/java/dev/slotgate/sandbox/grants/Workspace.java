package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Approved;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens an approval's paths on this host. Any number of requests may use it at once, on the same folders too. */
public final class Workspace {
    /**
     * Checks every path, then creates and repairs folders, then proves the result as the account.
     *
     * @param changes hears of each change as it is made. A refusal follows a change only if it could not be foreseen.
     */
    public OpenGrants open(Approved approved, Policy policy, Consumer<ModeChange> changes) throws RefusedException {
        return open(approved, policy, Optional.of(changes));
    }

    /** Refuses as {@link #open} would, but creates and changes nothing: a missing write grant is skipped. */
    public OpenGrants openUnchanged(Approved approved, Policy policy) throws RefusedException {
        return open(approved, policy, Optional.empty());
    }

    private static OpenGrants open(Approved approved, Policy policy, Optional<Consumer<ModeChange>> changes)
            throws RefusedException {
        RequestedPaths asked = RequestedPaths.of(approved, ImplicitPaths.of(approved, policy));
        requireProvable(asked.layout().grantee().account());
        HostTree tree = new HostTree();
        boolean handedOver = false;
        try {
            List<Notice> notices = new ArrayList<>();
            RequestedPaths requested = new RestrictionSearch(tree, asked, notices::add).complete();
            PathPlan plan = PathPlan.of(tree, requested);
            notices.addAll(plan.notices());
            if (changes.isPresent()) {
                plan.preparation().apply(withoutHousekeeping(changes.get(), approved, requested.layout()));
                proveCwd(tree, requested);
            }
            OpenGrants grants = new OpenGrants(
                    tree,
                    requested,
                    notices,
                    changes.isPresent() ? Map.of() : plan.preparation().pending());
            handedOver = true;
            return grants;
        } catch (IOException e) {
            throw Refusal.of(
                            Code.PREPARE_FAILED,
                            String.valueOf(e.getMessage()),
                            "put this right on the host, then send the request with a new id")
                    .exception();
        } finally {
            if (!handedOver) {
                tree.close();
            }
        }
    }

    private static void requireProvable(UnixAccount account) throws RefusedException {
        if (!Credentials.canProve(account)) {
            throw Refusal.of(
                            Code.SANDBOX_UNAVAILABLE,
                            "the launcher runs as uid %d, so it cannot act as %s (uid %d)"
                                    .formatted(Credentials.process().uid(), account.name(), account.uid()),
                            "run the launcher as root")
                    .exception();
        }
    }

    private static Consumer<ModeChange> withoutHousekeeping(
            Consumer<ModeChange> changes, Approved approved, ImplicitPaths layout) {
        Places named = new Places(approved.getWrite());
        return change -> {
            AbsolutePath path = AbsolutePath.of(change.getPath());
            if (change.getBefore() != null
                    || named.names(path)
                    || !layout.owned().includes(path)) {
                changes.accept(change);
            }
        };
    }

    private static void proveCwd(HostTree tree, RequestedPaths requested) throws IOException, RefusedException {
        if (requested.cwd().isPresent()) {
            Place cwd = requested.cwd().get();
            UnixAccount account = requested.layout().grantee().account();
            Optional<Obstacle> obstacle = tree.walk(cwd).obstacleTo(account, Permission.ENTER);
            if (obstacle.isPresent()) {
                throw PathPlan.cwdUnavailable(cwd, account.name(), obstacle.get());
            }
        }
    }
}
