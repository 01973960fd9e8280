package dev.slotgate.artifact.publishing;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileContent;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.PathTrail;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.images.Images;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.policy.Transfer;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.Optional;

/** A regular file with one link, directly in a scope's staging, that the owner's account could read itself. */
final class StagedFile {
    private final Descriptor staging;
    private final Descriptor file;
    private final FileStatus found;

    private StagedFile(Descriptor staging, Descriptor file, FileStatus found) {
        this.staging = staging;
        this.file = file;
        this.found = found;
    }

    /** The descriptors belong to {@code tree}. No refusal names a path, since each is about the source. */
    static StagedFile find(HostTree tree, Transfer transfer, UnixAccount account) throws IOException, RefusedException {
        BrowserScope scope = transfer.scope();
        AbsolutePath root = scope.dir().parent().orElseThrow();
        AbsolutePath path = inStaging(transfer, root);
        PathTrail trail = walk(tree, root, path);
        Descriptor file = trail.target()
                .orElseThrow(() -> Refusal.of(
                                Code.SOURCE_MISSING,
                                path + " does not exist",
                                "have the browser save into BROWSER_ARTIFACTS_DIR, and wait until it has; open-scope remakes that folder")
                        .exception());
        Descriptor staging = trail.at(scope.staging()).orElseThrow();
        FileStatus status = file.status();
        requirePlain(path, status);
        requirePermitted(account, Permission.ENTER, staging);
        requirePermitted(account, Permission.READ, file);
        return new StagedFile(staging, file, status);
    }

    /** The scope root is the administrator's, so it may be spelt with its links or without. */
    private static AbsolutePath inStaging(Transfer transfer, AbsolutePath root) throws RefusedException {
        AbsolutePath staging = transfer.scope().staging();
        AbsolutePath real = Links.follow(root).resolve(String.join("/", staging.namesBelow(root)));
        AbsolutePath folder = transfer.source().parent().orElse(AbsolutePath.ROOT);
        if (!folder.equals(staging) && !folder.equals(real)) {
            throw Refusal.of(
                            Code.SOURCE_OUTSIDE_SCOPE,
                            transfer.source() + " is not directly in this scope's staging folder " + staging,
                            "have the browser save into BROWSER_ARTIFACTS_DIR, and publish with that launch's user and connection")
                    .exception();
        }
        return staging.resolve(transfer.source().name());
    }

    private static PathTrail walk(HostTree tree, AbsolutePath root, AbsolutePath path)
            throws IOException, RefusedException {
        try {
            return tree.walk(OwnerLayout.place(root, path));
        } catch (RefusedException link) {
            throw notRegular(link.refusal().message()).exception();
        }
    }

    private static void requirePlain(AbsolutePath path, FileStatus status) throws RefusedException {
        if (status.type() != FileStatus.Type.FILE) {
            throw notRegular(path + (status.isFolder() ? " is a folder" : " is a FIFO, a socket or a device"))
                    .exception();
        }
        if (status.links() > 1) {
            throw notRegular(path + " has " + status.links() + " hard links, so it is also a file somewhere else")
                    .exception();
        }
        if (status.size() > Images.MAX_BYTES) {
            throw Refusal.of(
                            Code.TOO_LARGE,
                            "%s has %d bytes, and an image may have %d"
                                    .formatted(path, status.size(), Images.MAX_BYTES),
                            "capture less of the page, or save it as JPEG or WebP")
                    .exception();
        }
    }

    private static void requirePermitted(UnixAccount account, Permission permission, Descriptor inode)
            throws IOException, RefusedException {
        Optional<Obstacle> found = Obstacle.to(account, permission, inode);
        if (found.isPresent()) {
            Obstacle obstacle = found.get();
            String message = account.name() + " could not read the source itself: " + obstacle.reason();
            throw obstacle.blame(Refusal.of(Code.SOURCE_NOT_REGULAR, message, obstacle.fix()))
                    .exception();
        }
    }

    private static Refusal notRegular(String message) {
        return Refusal.of(
                Code.SOURCE_NOT_REGULAR,
                message,
                "save the image itself into staging; open-scope replaces staging that is not a folder");
    }

    /** Reads the file once, no further than the size that was checked. */
    void copyTo(WritableByteChannel copy) throws IOException {
        try (FileContent content = file.read(found.size())) {
            content.transferTo(Channels.newOutputStream(copy));
        }
    }

    /** False if the name now holds something else than was copied, which is then kept: it may be the next screenshot. */
    boolean removeIfUnchanged() throws IOException {
        String name = file.path().name();
        Optional<Descriptor> named = staging.child(name);
        if (named.isEmpty()) {
            return true;
        }
        try (Descriptor current = named.get()) {
            FileStatus now = current.status();
            if (!now.isSameInode(found)
                    || now.size() != found.size()
                    || !now.changed().equals(found.changed())) {
                return false;
            }
            Folders.unlink(staging, name);
            return true;
        }
    }

    AbsolutePath path() {
        return file.path();
    }
}
