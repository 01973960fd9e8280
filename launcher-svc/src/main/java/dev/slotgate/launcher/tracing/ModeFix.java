package dev.slotgate.launcher.tracing;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.launcher.sandbox.Barrier;
import dev.slotgate.launcher.sandbox.Need;
import dev.slotgate.launcher.sandbox.Operation;

/** The smallest command that takes a barrier of owner and mode away, ready to paste into a shell. */
final class ModeFix {
    private ModeFix() {}

    static String of(Scene scene, Attempt attempt, Barrier barrier) {
        UnixAccount account = scene.account();
        BlockedAt inode = barrier.inode();
        String path = quote(inode.getPath());
        String rights = barrier.onTheWay() ? "x" : rights(attempt);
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
