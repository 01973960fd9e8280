package dev.slotgate.sandbox.denials;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Shell;
import java.util.List;

/** The smallest command that takes a barrier of owner and mode away, ready to paste into a shell. */
final class ModeFix {

    private ModeFix() {}

    static Advice of(DenialContext context, FileAttempt attempt, Barrier barrier) {
        UnixAccount account = context.account();
        BlockedAt inode = barrier.inode();
        AbsolutePath blocking = AbsolutePath.of(inode.getPath());
        String path = quote(attempt, blocking);
        String rights = blocking.equals(attempt.subject()) || !barrier.onTheWay() ? rights(attempt) : "x";
        if (!attempt.file().onHost()) {
            // The tracer reports a mode in the sandbox's own folders only where the step set it.
            return Advice.of("in the step, run: chmod u+" + rights + " " + path);
        }
        if (context.isTheSystems(blocking)) {
            return Advice.of(
                    "leave the mode of this system path as it is; if the step needs what it holds, put a copy in a"
                            + " granted folder");
        }
        if (!barrier.onTheWay() && (attempt.file().need() == Need.OWN || has(account, inode, rights))) {
            // The mode allows it, so the rule is the sticky bit's or chmod's: only the file's owner may.
            String chown = "chown -h " + account.uid() + " " + quote(attempt, attempt.path());
            return Advice.onTheHost(guard(context, attempt, attempt.path()) + chown);
        }
        if (account.uid() == inode.getUid()) {
            return Advice.onTheHost("chmod u+" + rights + " " + path);
        }
        String chgrp = account.isIn(inode.getGid()) ? "" : "chgrp " + groupFor(context, blocking) + " " + path + " && ";
        return Advice.onTheHost(guard(context, attempt, blocking) + chgrp + "chmod g+" + rights + " " + path);
    }

    /** Within a write grant, the step may have put a link on the way since, to lead the command to a file of its choice. */
    private static String guard(DenialContext context, FileAttempt attempt, AbsolutePath path) {
        for (CheckedPath grant : context.view().write()) {
            for (AbsolutePath spelling : List.of(grant.path(), grant.realPath())) {
                if (path.isBelow(spelling)) {
                    AbsolutePath real = grant.realPath().resolve(String.join("/", path.namesBelow(spelling)));
                    return "[ \"$(realpath %s)\" = %s ] && ".formatted(quote(attempt, path), quote(attempt, real));
                }
            }
        }
        return "";
    }

    static Advice regroup(DenialContext context, AbsolutePath folder) {
        return Advice.onTheHost("chgrp " + groupFor(context, folder) + " " + Shell.quote(folder.toString()));
    }

    /** As preparation would choose: a shared folder that went to one slot's group would shut the others out. */
    private static long groupFor(DenialContext context, AbsolutePath path) {
        long shared = context.policy().sharedGid();
        boolean isShared = path.isWithin(context.policy().workspace())
                && !path.isWithin(context.policy().usersFolder());
        return isShared && context.account().isIn(shared)
                ? shared
                : context.account().gid();
    }

    private static String quote(FileAttempt attempt, AbsolutePath path) {
        return attempt.isUtf8() ? Shell.quote(path.toString()) : Shell.quoteDecoded(path.toString());
    }

    private static String rights(FileAttempt attempt) {
        return switch (attempt.file().need()) {
            case LOOKUP, ENTER -> "x";
            case READ ->
                attempt.operation() == Operation.LIST ? "rx" : attempt.operation() == Operation.LINK ? "rw" : "r";
            case EXECUTE -> "rx";
            case WRITE, OWN -> "rw";
            case CREATE, REMOVE -> "wx";
        };
    }

    private static boolean has(UnixAccount account, BlockedAt inode, String rights) {
        int shift = account.uid() == inode.getUid() ? 6 : account.isIn(inode.getGid()) ? 3 : 0;
        int held = Integer.parseInt(inode.getMode(), 8) >> shift;
        return rights.chars().allMatch(right -> (held & (4 >> "rwx".indexOf(right))) != 0);
    }
}
