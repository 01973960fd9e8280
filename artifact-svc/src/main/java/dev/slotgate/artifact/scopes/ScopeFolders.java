package dev.slotgate.artifact.scopes;

import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.hostfs.preparation.Preparation;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Makes a scope's folder and its staging, and mends what a step has done to them. */
final class ScopeFolders {
    private final Drafts drafts;

    ScopeFolders(Drafts drafts) {
        this.drafts = drafts;
    }

    static boolean exists(AbsolutePath dir) {
        return folderAt(dir).isPresent();
    }

    /** False also for a folder that was made for other accounts than the policy now names. */
    static boolean fits(AbsolutePath dir, OwnerLayout layout) {
        Ownership wanted = Credentials.attainable(layout.own());
        return folderAt(dir)
                .filter(status -> status.uid() == wanted.uid() && status.gid() == wanted.gid())
                .isPresent();
    }

    private static Optional<FileStatus> folderAt(AbsolutePath dir) {
        return HostFiles.at(dir.toString().getBytes(StandardCharsets.UTF_8)).filter(FileStatus::isFolder);
    }

    /** Makes what is missing, and proves that the account can write both folders. */
    void provide(BrowserScope scope, OwnerLayout layout) throws IOException, RefusedException {
        AbsolutePath rootPath = scope.dir().parent().orElseThrow();
        Place root = OwnerLayout.place(rootPath, rootPath);
        try (HostTree tree = new HostTree()) {
            Preparation preparation = new Preparation(tree, layout.grantee(), drafts);
            preparation.provide(root, layout.passage());
            preparation.apply(change -> {});
            Descriptor parent = tree.walk(root).target().orElseThrow(() -> keepsChanging(rootPath));
            try (Descriptor dir = folder(parent, scope.name(), layout.own())) {
                mend(dir, layout.own());
                requireWritable(dir, layout.grantee().account());
                try (Descriptor staging = folder(dir, BrowserScope.STAGING, layout.own())) {
                    mend(staging, layout.own());
                    requireWritable(staging, layout.grantee().account());
                }
            }
        }
    }

    /** Whatever else has the name, a link above all, is removed and not looked into. */
    private Descriptor folder(Descriptor parent, String name, Ownership ownership) throws IOException {
        Optional<Descriptor> found = folderIn(parent, name);
        if (found.isPresent()) {
            return found.get();
        }
        Folders.unlink(parent, name);
        Folders.create(parent, name, ownership, drafts);
        return folderIn(parent, name)
                .orElseThrow(() -> keepsChanging(parent.path().resolve(name)));
    }

    private static Optional<Descriptor> folderIn(Descriptor parent, String name) throws IOException {
        Optional<Descriptor> found = parent.child(name);
        boolean folder = false;
        try {
            folder = found.isPresent() && found.get().status().isFolder();
            return folder ? found : Optional.empty();
        } finally {
            if (!folder) {
                found.ifPresent(Descriptor::close);
            }
        }
    }

    /** A step of the app account owns these folders as the service does, and may have changed their modes. */
    private static void mend(Descriptor folder, Ownership ownership) throws IOException {
        if (folder.status().uid() == ownership.uid()) {
            Folders.changeMode(folder, mode -> ownership.mode());
        }
    }

    private static void requireWritable(Descriptor folder, UnixAccount account) throws IOException, RefusedException {
        Optional<Obstacle> obstacle = Obstacle.to(account, Permission.FILL, folder);
        if (obstacle.isPresent()) {
            throw obstacle.get()
                    .blame(
                            Refusal.of(
                                    Code.PREPARE_FAILED,
                                    account.name() + " cannot write its browser scope: "
                                            + obstacle.get().reason(),
                                    "close the scope and open it again; for a slot, artifact-svc needs root or its four capabilities"))
                    .at(folder.path().toString(), folder.path())
                    .exception();
        }
    }

    private static IOException keepsChanging(AbsolutePath path) {
        return new IOException("cannot create " + path + ": something removed or replaced it at once");
    }
}
