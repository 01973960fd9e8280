package dev.slotgate.sandbox.denials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Links;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds why a call failed on a path. It goes by facts and hardly by the errno, which only tells which of several layers
 * the kernel happened to ask first. Where the grants and the mode both forbid a call, the fix covers both.
 */
final class PathCauses {
    private static final AbsolutePath PROC = AbsolutePath.of("/proc");

    private final DenialContext context;
    private final Fixes fixes;

    PathCauses(DenialContext context) {
        this.context = context;
        this.fixes = new Fixes(context);
    }

    /** More than one only for a hidden chain of links. */
    List<Cause> of(FileAttempt attempt) {
        Cause cause = first(attempt);
        return cause instanceof Cause.Denied denied && denied.code() == Code.PRIVATE_MOUNT
                ? new LinkChain(context, fixes).denials(attempt, denied)
                : List.of(cause);
    }

    private Cause first(FileAttempt attempt) {
        return restricted(attempt)
                .or(() -> impassable(attempt))
                .or(() -> absent(attempt))
                .or(() -> replaced(attempt))
                .or(() -> ungranted(attempt))
                .or(() -> forbiddenByMode(attempt))
                .or(() -> givenAway(attempt))
                .orElseGet(Cause.Innocent::new);
    }

    private Optional<Cause> restricted(FileAttempt attempt) {
        Optional<Cause> blocked = DenialContext.covering(context.view().blocked(), attempt.path())
                .map(path -> blocked(attempt, path + " is blocked", path, "blocked"));
        if (blocked.isPresent() || !attempt.changes() || attempt.lacksItsTarget()) {
            return blocked;
        }
        return DenialContext.covering(context.view().readOnly(), attempt.path())
                .map(path -> blocked(attempt, path + " is readOnly", path, "readOnly"))
                .or(() -> pinned(attempt, context.view().blocked(), "blocked"))
                .or(() -> pinned(attempt, context.view().readOnly(), "readOnly"));
    }

    private Optional<Cause> pinned(FileAttempt attempt, List<CheckedPath> restrictions, String field) {
        return restrictions.stream()
                .map(CheckedPath::path)
                .filter(path -> attempt.changesParent() && path.isBelow(attempt.path()))
                .filter(path -> context.access().allowsWriting(attempt.subject()))
                .findFirst()
                .map(path -> blocked(attempt, "it holds " + path + ", which is " + field, path, field));
    }

    private Cause blocked(FileAttempt attempt, String why, AbsolutePath restriction, String field) {
        return denied(Code.BLOCKED, attempt, why, () -> fixes.lift(restriction, field, attempt), null);
    }

    private Optional<Cause> impassable(FileAttempt attempt) {
        return Optional.ofNullable(attempt.file().barrier())
                .filter(Barrier::onTheWay)
                .map(barrier -> unixPermissions(attempt, barrier));
    }

    private Optional<Cause> absent(FileAttempt attempt) {
        if (!attempt.lacksItsTarget() && !attempt.errno().equals("ENOENT")) {
            return Optional.empty();
        }
        // The step's /proc numbers its own processes, so what the host has under a name says nothing.
        if (attempt.path().isWithin(PROC)) {
            return Optional.of(new Cause.Innocent());
        }
        if (attempt.file().onHost()) {
            return replaced(attempt)
                    .filter(replacement -> hostHas(attempt))
                    .or(() -> Optional.of(
                            attempt.lacksItsTarget() ? new Cause.NotFound(attempt.path()) : new Cause.Innocent()));
        }
        if (!attempt.lacksItsTarget()) {
            return Optional.of(new Cause.Innocent());
        }
        return Optional.of(hostHas(attempt) ? hidden(attempt) : new Cause.NotFound(attempt.path()));
    }

    /** Mounts and Landlock rules follow the inode, so a new file or folder under a grant's name is not granted. */
    private Optional<Cause> replaced(FileAttempt attempt) {
        if (!attempt.changes() && !attempt.reads() && !attempt.errno().equals("ENOENT")) {
            return Optional.empty();
        }
        List<CheckedPath> grants = context.grants(attempt.changes()).stream()
                .filter(grant -> attempt.subject().isWithin(grant.path()))
                .toList();
        if (grants.isEmpty() || !grants.stream().allMatch(PathCauses::wasReplaced)) {
            return Optional.empty();
        }
        AbsolutePath grant = grants.get(0).path();
        String why = "the grant " + grant + " was replaced after the launch, and covers only what stood there then";
        return Optional.of(denied(Code.NO_GRANT, attempt, why, () -> fixes.relaunch(grant), null));
    }

    private Optional<Cause> ungranted(FileAttempt attempt) {
        Barrier barrier = attempt.file().barrier();
        // A mode stops a read before Landlock is asked, while no write gets past a read-only mount.
        if (!fixes.lacksGrant(attempt) || (barrier != null && !attempt.changes())) {
            return Optional.empty();
        }
        if (context.access().isStandIn(attempt.subject()) && !fixes.isGrantableUnderARoot(attempt)) {
            return Optional.of(hidden(attempt));
        }
        String why = "no " + (attempt.changes() ? "write " : "") + "grant covers " + attempt.subject();
        Barrier lasting = barrier == null || fixes.preparationRepairs(barrier, attempt) ? null : barrier;
        return Optional.of(denied(Code.NO_GRANT, attempt, why, () -> fixes.grant(attempt, lasting), inode(lasting)));
    }

    private Optional<Cause> forbiddenByMode(FileAttempt attempt) {
        return Optional.ofNullable(attempt.file().barrier())
                .filter(barrier -> attempt.wasForbidden())
                .map(barrier -> unixPermissions(attempt, barrier));
    }

    private static Optional<Cause> givenAway(FileAttempt attempt) {
        return Optional.of(denied(
                        Code.UNIX_PERMISSIONS,
                        attempt,
                        "a step cannot give a file to another account, or to a group that it is not in",
                        () -> Advice.of(
                                "leave the owner as it is, as cp --no-preserve=ownership and tar --no-same-owner do"),
                        null))
                .filter(unused -> attempt.operation() == Operation.CHOWN
                        && (attempt.errno().equals("EPERM") || attempt.errno().equals("EINVAL")));
    }

    private Cause unixPermissions(FileAttempt attempt, Barrier barrier) {
        BlockedAt inode = barrier.inode();
        String why = "%s is %d:%d %s".formatted(inode.getPath(), inode.getUid(), inode.getGid(), inode.getMode());
        return denied(Code.UNIX_PERMISSIONS, attempt, why, () -> fixes.permit(attempt, barrier), inode);
    }

    /** Outside the roots the host's links are followed too, so that /var/run/x is known for /run/x. */
    private Cause hidden(FileAttempt attempt) {
        AbsolutePath resolved = context.isUnderARoot(attempt.path()) ? attempt.path() : onHost(attempt);
        return new Cause.Denied(
                Code.PRIVATE_MOUNT,
                attempt.file().written(),
                resolved,
                attempt.subject() + " exists on the host, but the sandbox hides it",
                () -> fixes.reveal(attempt),
                null);
    }

    private static AbsolutePath onHost(FileAttempt attempt) {
        AbsolutePath path = attempt.path();
        return path.parent()
                .filter(folder -> attempt.aimsAtALink())
                .map(folder -> Links.follow(folder).resolve(path.name()))
                .orElseGet(() -> Links.follow(path));
    }

    /** Whether the host has the path, or the folder that it would be made in. */
    private static boolean hostHas(FileAttempt attempt) {
        byte[] path = attempt.file().resolved().bytes();
        if (attempt.file().need() != Need.CREATE) {
            return HostFiles.at(path).isPresent();
        }
        int end = path.length;
        while (path[end - 1] != '/') {
            end--;
        }
        return HostFiles.at(Arrays.copyOf(path, end)).isPresent();
    }

    private static boolean wasReplaced(CheckedPath grant) {
        return HostFiles.at(grant.realPath().toString().getBytes(UTF_8))
                .filter(now -> now.device() != grant.device() || now.inode() != grant.inode())
                .isPresent();
    }

    private static @Nullable BlockedAt inode(@Nullable Barrier barrier) {
        return barrier == null ? null : barrier.inode();
    }

    private static Cause denied(
            Code code, FileAttempt attempt, String why, Supplier<Advice> fix, @Nullable BlockedAt blockedAt) {
        return new Cause.Denied(code, attempt.file().written(), attempt.path(), why, fix, blockedAt);
    }
}
