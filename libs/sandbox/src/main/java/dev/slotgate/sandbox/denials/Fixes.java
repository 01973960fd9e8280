package dev.slotgate.sandbox.denials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.policy.paths.PathRules;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Shell;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the fixes. It proposes a grant only after asking the policy's own rules whether they would approve it. */
public final class Fixes {
    private static final Pattern FLAG = Pattern.compile(
            "^add (--(?:read|write) (?:[^\\s'\\\\]|\\\\.|(?<=\\$)'(?:[^'\\\\]|\\\\.)*+'|'[^']*')++) to the present grants");
    private static final AbsolutePath TMP = AbsolutePath.of("/tmp");

    private final DenialContext context;

    Fixes(DenialContext context) {
        this.context = context;
    }

    /** The flag that a fix of a personal run adds, with its path quoted for a shell. */
    public static Optional<String> flagIn(String fix) {
        return FLAG.matcher(fix).results().map(found -> found.group(1)).findFirst();
    }

    boolean lacksGrant(FileAttempt attempt) {
        return attempt.changes()
                ? !context.access().allowsWriting(attempt.subject())
                : attempt.reads() && !context.access().allowsReading(attempt.path());
    }

    boolean isGrantableUnderARoot(FileAttempt attempt) {
        return context.isUnderARoot(toGrant(attempt))
                && objection(toGrant(attempt)).isEmpty();
    }

    /** Whether granting the write would also put the mode right, as it does for a slot on the service's folders. */
    boolean preparationRepairs(Barrier barrier, FileAttempt attempt) {
        BlockedAt inode = barrier.inode();
        AbsolutePath path = AbsolutePath.of(inode.getPath());
        return attempt.file().need() == Need.CREATE
                && isPrepared(path)
                && inode.getUid() == context.policy().service().uid()
                && context.account().isIn(inode.getGid());
    }

    String grant(FileAttempt attempt, @Nullable Barrier alsoInTheWay) {
        String mode = alsoInTheWay == null || objection(toGrant(attempt)).isPresent()
                ? regroup(attempt)
                : ", and " + ModeFix.of(context, attempt, alsoInTheWay);
        return addGrant(attempt) + mode + nearestGrant(attempt);
    }

    /** Preparation refuses a slot any folder of the service's whose group it lacks, whatever the mode allows. */
    private String regroup(FileAttempt attempt) {
        AbsolutePath path = toGrant(attempt);
        if (!attempt.changes() || !isPrepared(path) || objection(path).isPresent()) {
            return "";
        }
        return HostFiles.at(path.toString().getBytes(UTF_8))
                .filter(found -> found.isFolder()
                        && found.uid() == context.policy().service().uid())
                .filter(found -> !context.account().isIn(found.gid()))
                .map(found -> ", and " + ModeFix.regroup(context, path))
                .orElse("");
    }

    private boolean isPrepared(AbsolutePath path) {
        return context.policy().slot(context.account().name()).isPresent()
                && context.policy().hostRoots().stream().noneMatch(path::isWithin);
    }

    String permit(FileAttempt attempt, Barrier barrier) {
        String grant = lacksGrant(attempt) ? ", and " + addGrant(attempt) : "";
        return ModeFix.of(context, attempt, barrier) + grant + nearestGrant(attempt);
    }

    String reveal(FileAttempt attempt) {
        AbsolutePath path = toGrant(attempt);
        if (path.isWithin(TMP)
                && !context.isUnderARoot(path)
                && !context.policy().isPersonal()) {
            return "every step has a /tmp of its own, so share files through a granted folder" + nearestGrant(attempt);
        }
        return addGrant(attempt) + nearestGrant(attempt);
    }

    String lift(AbsolutePath restriction, String field, FileAttempt attempt) {
        boolean granted = DenialContext.covering(context.grants(attempt.changes()), attempt.subject())
                .isPresent();
        String grant = granted ? "" : ", and " + addGrant(attempt);
        return "if the step is meant to do this, take " + restriction + " out of " + field + grant
                + nearestGrant(attempt);
    }

    String relaunch(AbsolutePath grant) {
        return "launch the step again; if " + grant
                + " must be replaced while steps run, grant the folder that holds it";
    }

    private String addGrant(FileAttempt attempt) {
        AbsolutePath path = toGrant(attempt);
        String access = attempt.changes() ? "write" : "read";
        Optional<Refusal> objection = objection(path);
        if (objection.isEmpty()) {
            return context.policy().isPersonal()
                    ? "add --" + access + " " + Shell.quote(path.toString()) + " to the present grants"
                    : "add " + path + " to " + access;
        }
        if (objection.get().code() == Code.PATH_OUTSIDE_ROOTS) {
            return context.isTheSystems(path)
                    ? "use a granted folder instead, since system paths are read-only"
                    : "use a granted folder instead, or add " + path + " to the policy's hostRoots and then to "
                            + access;
        }
        return "this cannot be granted, because " + objection.get().message().replaceFirst("^read ", "") + ": "
                + objection.get().fix();
    }

    private static AbsolutePath toGrant(FileAttempt attempt) {
        // A socket is replaced whenever its server restarts, so its folder is what to grant.
        AbsolutePath path = attempt.operation() == Operation.CONNECT
                ? attempt.path().parent().orElse(attempt.path())
                : attempt.subject();
        // A request cannot name what is not UTF-8, only a folder that holds it.
        return attempt.isUtf8()
                ? path
                : new AbsolutePath(path.names().stream()
                        .takeWhile(name -> !name.contains("\\x"))
                        .toList());
    }

    private Optional<Refusal> objection(AbsolutePath path) {
        boolean offLimits = path.depth() == 0
                || List.of("proc", "sys", "dev").contains(path.names().get(0))
                || (!context.isUnderARoot(path)
                        && context.view().hidden().stream().anyMatch(path::isWithin));
        if (offLimits && !context.isUnderARoot(path)) {
            return Optional.of(Refusal.of(
                    Code.GRANT_TOO_WIDE, "the host's " + path + " is never open to a step", "use a granted folder"));
        }
        if (context.policy().isPersonal()) {
            return Optional.empty();
        }
        try {
            new PathRules(context.policy(), context.owner())
                    .places(Request.newBuilder()
                            .setKind(Kind.LAUNCH.word())
                            .setId("")
                            .setRead(List.of(path.toString()))
                            .build());
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.of(e.refusal());
        }
    }

    /** The grant that shares the most folders with the path: often the one that was meant to cover it. */
    private String nearestGrant(FileAttempt attempt) {
        record Grant(AbsolutePath path, String access) {}
        AbsolutePath path = attempt.path();
        return Stream.concat(
                        context.view().write().stream().map(grant -> new Grant(grant.path(), "write")),
                        context.view().read().stream().map(grant -> new Grant(grant.path(), "read")))
                .max(Comparator.<Grant>comparingInt(grant -> shared(grant.path(), path))
                        .thenComparing(grant -> !context.policy().isPersonal()
                                && grant.path().isWithin(context.policy().workspace()))
                        .thenComparingInt(grant -> -grant.path().depth()))
                .map(grant -> "; the nearest grant is " + grant.access() + " " + grant.path())
                .orElse("; the step has no grant");
    }

    private static int shared(AbsolutePath one, AbsolutePath other) {
        int depth = 0;
        while (depth < Math.min(one.depth(), other.depth())
                && one.names().get(depth).equals(other.names().get(depth))) {
            depth++;
        }
        return depth;
    }
}
