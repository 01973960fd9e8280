package dev.slotgate.sandbox.denials;

import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A denied call that healthy programs make in order to find something out, or before they try another way. Unlike
 * {@link Noise}, the same call can also be what a command was after, so it is judged when the step has ended.
 */
enum Probe {
    /** git clone and cp -l try a hard link, and then copy. */
    HARD_LINK,
    /** cp -p and tar try to keep a file's owner. */
    CHOWN,
    /** A program tries whether it could add to its own installation, or opens a database for writing before it opens it for reading. */
    WRITABILITY,
    /** The same, of a database that the step may not read either. The denial of its reading has the better remedy. */
    UNGRANTED_DATABASE,
    /** Some commands of git and Ruff do without their lock or cache, and others fail. */
    LOCK,
    /** Test runners and checkers keep caches wherever they can, and work without. */
    CACHE,
    /** Bundlers list every folder from the root down to the project. */
    ANCESTOR,
    /** To watch a file, programs also watch each folder on the way to it. */
    WATCH,
    /** Chromium finds out whether there is IPv6 by pointing a datagram socket at a well-known address. It sends nothing. */
    ROUTE,
    /** Runtimes try keyrings, performance counters and the like. */
    KERNEL_FEATURE;

    private static final Pattern CACHES =
            Pattern.compile("\\.pytest_cache|pytest-cache-files-.+|\\.mypy_cache|\\.eslintcache");
    private static final Pattern DATABASE = Pattern.compile(".+\\.(db|sqlite3?)");

    /** Whether it can be what a command set out to do. */
    boolean canExplainAFailure() {
        return this != ANCESTOR && this != WATCH && this != ROUTE && this != CACHE;
    }

    /** Whether it can be an attempt to read data, whose failure the program swallows. */
    boolean canBeARead() {
        return this == ANCESTOR || this == UNGRANTED_DATABASE;
    }

    static Optional<Probe> of(DenialContext context, Causes.Judged judged, Cause.Denied denied) {
        if (judged.target() instanceof Target.SystemCall call) {
            return Optional.of(KERNEL_FEATURE)
                    .filter(unused -> call.reason() == Target.SystemCall.Reason.SHARED_KERNEL);
        }
        if (judged.target() instanceof Target.Address address) {
            return Optional.of(ROUTE).filter(unused -> address.text().equals("2001:4860:4860::8888"));
        }
        if (!(judged.target() instanceof Target.File file) || denied.code() == Code.BLOCKED) {
            return Optional.empty();
        }
        FileAttempt attempt =
                new FileAttempt(judged.call().operation(), judged.call().errno(), file);
        return Arrays.stream(values())
                .filter(probe -> probe.fits(context, attempt, denied))
                .findFirst();
    }

    private boolean fits(DenialContext context, FileAttempt attempt, Cause.Denied denied) {
        AbsolutePath path = attempt.path();
        Operation operation = attempt.operation();
        Barrier barrier = attempt.file().barrier();
        boolean readable = context.access().allowsReading(path) && (barrier == null || !barrier.onTheWay());
        boolean onlyReadable =
                readable && attempt.changes() && !context.access().allowsWriting(attempt.subject());
        return switch (this) {
            case HARD_LINK -> operation == Operation.LINK && !attempt.changes() && readable;
            case CHOWN -> operation == Operation.CHOWN && denied.code() == Code.UNIX_PERMISSIONS && barrier == null;
            case WRITABILITY ->
                switch (operation) {
                    case ACCESS -> attempt.changes() && (onlyReadable || !context.isUnderARoot(path));
                    case MKDIR -> View.isSystemPath(path) && !context.isUnderARoot(path);
                    default -> onlyReadable && writesADatabase(attempt, denied);
                };
            case UNGRANTED_DATABASE -> writesADatabase(attempt, denied);
            case LOCK ->
                onlyReadable
                        && ((path.name().equals("index.lock") && path.names().contains(".git"))
                                || path.names().contains(".ruff_cache"));
            case CACHE -> onlyReadable && path.names().stream().anyMatch(CACHES.asMatchPredicate());
            case ANCESTOR -> operation == Operation.LIST && isAboveTheStep(context, path);
            case WATCH ->
                operation == Operation.WATCH && (isAboveTheStep(context, path) || !context.isUnderARoot(path));
            case KERNEL_FEATURE, ROUTE -> false;
        };
    }

    private static boolean writesADatabase(FileAttempt attempt, Cause.Denied denied) {
        return attempt.operation() == Operation.WRITE
                && denied.code() == Code.NO_GRANT
                && DATABASE.matcher(attempt.path().name()).matches();
    }

    private static boolean isAboveTheStep(DenialContext context, AbsolutePath folder) {
        return Stream.concat(
                        context.grants(false).stream(),
                        Stream.ofNullable(context.view().cwd()))
                .anyMatch(grant -> grant.path().isBelow(folder));
    }
}
