package dev.slotgate.sandbox.denials;

import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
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
    /** git refreshes its index, and test runners keep caches, wherever they can. */
    CACHE,
    /** Bundlers list every folder from the root down to the project. */
    ANCESTOR,
    /** To watch a file, programs also watch each folder on the way to it. */
    WATCH,
    /** Chromium finds out whether there is IPv6 by pointing a datagram socket at a well-known address. It sends nothing. */
    ROUTE,
    /** Runtimes try keyrings, performance counters and the like. */
    KERNEL_FEATURE;

    private static final Set<String> CACHES = Set.of(".pytest_cache", ".mypy_cache", ".ruff_cache", ".eslintcache");
    private static final Pattern DATABASE = Pattern.compile(".+\\.(db|sqlite3?)");

    /** Whether it can be what a command set out to do. */
    boolean canExplainAFailure() {
        return this != ANCESTOR && this != WATCH && this != ROUTE;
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
                    case WRITE ->
                        denied.code() == Code.NO_GRANT
                                && DATABASE.matcher(path.name()).matches();
                    default -> false;
                };
            case CACHE ->
                onlyReadable
                        && ((path.name().equals("index.lock") && path.names().contains(".git"))
                                || path.names().stream().anyMatch(CACHES::contains));
            case ANCESTOR -> operation == Operation.LIST && isAboveTheStep(context, path);
            case WATCH ->
                operation == Operation.WATCH && (isAboveTheStep(context, path) || !context.isUnderARoot(path));
            case KERNEL_FEATURE, ROUTE -> false;
        };
    }

    private static boolean isAboveTheStep(DenialContext context, AbsolutePath folder) {
        return Stream.concat(
                        context.grants(false).stream(),
                        Stream.ofNullable(context.view().cwd()))
                .anyMatch(grant -> grant.path().isBelow(folder));
    }
}
