package dev.slotgate.launcher.tracing;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.launcher.sandbox.Barrier;
import dev.slotgate.launcher.sandbox.Need;
import dev.slotgate.launcher.sandbox.Operation;
import dev.slotgate.schemas.AbsolutePath;

/** The smallest command that takes a barrier of owner and mode away, ready to paste into a shell. */
final class ModeFix {
    private ModeFix() {}

    static String of(Scene scene, Attempt attempt, Barrier barrier) {
        UnixAccount account = scene.account();
        BlockedAt inode = barrier.inode();
        String path = quote(inode.getPath());
        String rights =
                inode.getPath().equals(attempt.subject().toString()) || !barrier.onTheWay() ? rights(attempt) : "x";
        if (!attempt.file().onHost()) {
            // The tracer reports a mode in the sandbox's own folders only where the step set it.
            return "in the step, run: chmod u+" + rights + " " + path;
        }
        if (!barrier.onTheWay() && (attempt.file().need() == Need.OWN || has(account, inode, rights))) {
            // The mode allows it, so the rule is the sticky bit's or chmod's: only the file's owner may.
            return "on the host, run: chown -h " + account.uid() + " "
                    + quote(attempt.path().toString());
        }
        if (account.uid() == inode.getUid()) {
            return "on the host, run: chmod u+" + rights + " " + path;
        }
        if (account.isIn(inode.getGid())) {
            return "on the host, run: chmod g+" + rights + " " + path;
        }
        return "on the host, run: chgrp %d %s && chmod g+%s %s".formatted(account.gid(), path, rights, path);
    }

    static String regroup(Scene scene, AbsolutePath folder) {
        return "on the host, run: chgrp " + groupFor(scene, folder) + " " + quote(folder.toString());
    }

    /** As preparation would choose: a shared folder that went to one slot's group would shut the others out. */
    private static long groupFor(Scene scene, AbsolutePath path) {
        long shared = scene.policy().sharedGid();
        boolean isShared = path.isWithin(scene.policy().workspace())
                && !path.isWithin(scene.policy().usersFolder());
        return isShared && scene.account().isIn(shared)
                ? shared
                : scene.account().gid();
    }

    /** File names come from steps, and people paste fixes into a root shell. */
    static String quote(String word) {
        return word.matches("[A-Za-z0-9_./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static String rights(Attempt attempt) {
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
