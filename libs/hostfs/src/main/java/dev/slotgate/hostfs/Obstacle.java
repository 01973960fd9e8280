package dev.slotgate.hostfs;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What stands between an account and a path.
 *
 * @param reason a clause that names the place, such as "/srv/out is 0:0 0755"
 * @param blockedAt set where an existing file or folder is the cause
 */
public record Obstacle(
        String reason,
        String fix,
        @Nullable BlockedAt blockedAt,
        @Nullable String command) {
    public Obstacle(String reason, String fix, @Nullable BlockedAt blockedAt) {
        this(reason, fix, blockedAt, null);
    }

    /** As {@link #at}, where one command on the host removes it. {@code why} says why Slotgate does not run that itself. */
    public static Obstacle curedBy(String command, String why, Descriptor inode, String detail) throws IOException {
        Obstacle found = at(inode, detail, why + ", so on the host, run: " + command);
        return new Obstacle(found.reason, found.fix, found.blockedAt, command);
    }

    public static Obstacle missing(AbsolutePath path) {
        return new Obstacle(path + " does not exist", "create it, or correct the path", null);
    }

    public static Obstacle notAFolder(Descriptor file) throws IOException {
        return at(file, ", and not a folder", "name a folder, or move this file away");
    }

    /** Blames an inode's owner, group and mode, followed by {@code detail}. */
    public static Obstacle at(Descriptor inode, String detail, String fix) throws IOException {
        FileStatus status = inode.status();
        return new Obstacle(
                inode.path() + " is " + status.ownership() + detail,
                fix,
                new BlockedAt(inode.path().toString(), status.uid(), status.gid(), Text.mode(status.mode())));
    }

    /** Empty if the kernel gives {@code account} this permission on the inode. */
    public static Optional<Obstacle> to(UnixAccount account, Permission permission, Descriptor inode)
            throws IOException {
        if (permission != Permission.READ
                && permission != Permission.WRITE
                && !inode.status().isFolder()) {
            return Optional.of(notAFolder(inode));
        }
        if (Credentials.permit(account, permission, inode)) {
            return Optional.empty();
        }
        String fix = switch (permission) {
            case READ -> "make %s readable for %s";
            case WRITE -> "make %s writable for %s";
            case ENTER -> "give %2$s search permission (x) on %1$s";
            case FILL -> "give %s to the service account, or grant a subfolder that %s owns";
        };
        return Optional.of(at(inode, "", fix.formatted(inode.path(), account.name())));
    }

    /** Adds this obstacle's inode, if it has one, to a refusal. */
    public Refusal blame(Refusal refusal) {
        Refusal blamed = blockedAt == null ? refusal : refusal.blockedAt(blockedAt);
        return command == null ? blamed : blamed.curedBy(command);
    }
}
