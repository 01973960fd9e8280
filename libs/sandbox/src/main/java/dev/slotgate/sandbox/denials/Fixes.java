package dev.slotgate.sandbox.denials;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.policy.Spelling;
import dev.slotgate.policy.paths.PathRules;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Shell;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Words the fixes. It proposes a grant only after asking the policy's own rules whether they would approve it. */
final class Fixes {
    private static final AbsolutePath TMP = AbsolutePath.of("/tmp");
    private static final AbsolutePath VAR_TMP = AbsolutePath.of("/var/tmp");

    private final DenialContext context;

    Fixes(DenialContext context) {
        this.context = context;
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

    Advice grant(FileAttempt attempt, @Nullable Barrier alsoInTheWay) {
        Optional<Advice> mode =
                alsoInTheWay == null || objection(toGrant(attempt)).isPresent()
                        ? regroup(attempt)
                        : Optional.of(ModeFix.of(context, attempt, alsoInTheWay));
        Advice grant = addGrant(attempt).after(slip(attempt));
        return mode.map(grant::andThen).orElse(grant);
    }

    /** Preparation refuses a slot any folder of the service's whose group it lacks, whatever the mode allows. */
    private Optional<Advice> regroup(FileAttempt attempt) {
        AbsolutePath path = toGrant(attempt);
        if (!attempt.changes() || !isPrepared(path) || objection(path).isPresent()) {
            return Optional.empty();
        }
        return HostFiles.at(path)
                .filter(found -> found.isFolder()
                        && found.uid() == context.policy().service().uid())
                .filter(found -> !context.account().isIn(found.gid()))
                .map(found -> ModeFix.regroup(context, path));
    }

    private boolean isPrepared(AbsolutePath path) {
        return context.policy().slot(context.account().name()).isPresent()
                && context.policy().hostRoots().stream().noneMatch(path::isWithin);
    }

    Advice permit(FileAttempt attempt, Barrier barrier) {
        Advice mode = ModeFix.of(context, attempt, barrier);
        return lacksGrant(attempt) ? mode.after(addGrant(attempt).words() + ", and ") : mode;
    }

    Advice reveal(FileAttempt attempt) {
        AbsolutePath path = toGrant(attempt);
        if (!context.isUnderARoot(path) && !context.policy().isPersonal()) {
            if (path.isWithin(TMP)) {
                return Advice.of("every step has a /tmp of its own, so share files through a granted folder");
            }
            if (path.isWithin(VAR_TMP)) {
                return Advice.of(
                        "no step has the host's /var/tmp: use $TMPDIR, or share files through a granted folder");
            }
        }
        return addGrant(attempt).after(slip(attempt));
    }

    /** No added entry ends such a denial, so it has no remedy. */
    Advice lift(AbsolutePath restriction, String field, FileAttempt attempt) {
        Advice lift = Advice.of("if the step is meant to do this, take " + restriction + " out of " + field);
        return DenialContext.covering(context.grants(attempt.changes()), attempt.subject())
                        .isPresent()
                ? lift
                : lift.andThen(addGrant(attempt));
    }

    Advice relaunch(AbsolutePath grant) {
        return Advice.of("launch the step again; if " + grant
                + " must be replaced while steps run, grant the folder that holds it");
    }

    private Advice addGrant(FileAttempt attempt) {
        return addGrant(toGrant(attempt), attempt.changes());
    }

    Advice addGrant(AbsolutePath path, boolean writing) {
        String access = writing ? "write" : "read";
        Optional<Refusal> objection = objection(path);
        if (objection.isEmpty()) {
            return Advice.add(
                    access,
                    path.toString(),
                    context.policy().isPersonal()
                            ? "add --" + access + " " + Shell.quote(path.toString()) + " to the present grants"
                            : "add " + path + " to " + access);
        }
        if (objection.get().code() == Code.PATH_OUTSIDE_ROOTS) {
            return Advice.of(
                    context.isTheSystems(path)
                            ? "use a granted folder instead, since system paths are read-only"
                            : "use a granted folder instead, or add " + path + " to the policy's hostRoots and then to "
                                    + access);
        }
        return Advice.of(
                "this cannot be granted, because " + objection.get().message().replaceFirst("^read ", "") + ": "
                        + objection.get().fix());
    }

    private AbsolutePath toGrant(FileAttempt attempt) {
        return new GrantChoice(context).forCall(attempt);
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

    /** Points out a grant that does not exist, and that is the path or a folder above it but for one name. */
    private String slip(FileAttempt attempt) {
        List<String> meant = attempt.path().names();
        for (AbsolutePath grant : context.missingGrants()) {
            List<Integer> differing = IntStream.range(0, Math.min(grant.depth(), meant.size()))
                    .filter(i -> !grant.names().get(i).equals(meant.get(i)))
                    .boxed()
                    .toList();
            if (grant.depth() <= meant.size()
                    && differing.size() == 1
                    && Spelling.areAlike(grant.names().get(differing.get(0)), meant.get(differing.get(0)))) {
                return "the grant " + grant + " does not exist, and looks like a slip: correct it, or ";
            }
        }
        return "";
    }
}
