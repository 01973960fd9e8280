package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.client.hosts.Finding.Level;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.Links;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Policy;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The owners and modes of the policy's folders. Those above a root do not count: a sandbox makes its own. */
final class Roots {
    private static final String CHECK = "roots";
    private static final int OTHERS_WRITE = 02;
    private static final int STICKY = 01000;

    /** Slotgate creates a root that it {@code keeps}. The others are the host's, and no launch depends on them unasked. */
    private record Root(String key, AbsolutePath path, boolean keeps) {
        @Override
        public String toString() {
            return key + " " + path;
        }
    }

    private final Policy policy;
    private final List<Finding> findings = new ArrayList<>();

    Roots(Policy policy) {
        this.policy = policy;
    }

    List<Finding> examine() {
        examine(new Root("workspace", policy.workspace(), true));
        examine(new Root("slotRoot", policy.slotRoot(), true));
        examine(new Root("scopeRoot", policy.scopeRoot(), true));
        policy.hostRoots().forEach(path -> examine(new Root("host root", path, false)));
        if (!View.canShow(policy.workspace()) || !View.canShow(Links.follow(policy.workspace()))) {
            findings.add(Finding.warning(
                    CHECK,
                    "the workspace " + policy.workspace()
                            + " is under /tmp, /dev/shm or a system path, so a step sees only its grants, and an ungranted path gives ENOENT",
                    "move the workspace, for example below /srv"));
        }
        return findings.isEmpty() ? List.of(Finding.ok(CHECK, "owners and modes are right")) : findings;
    }

    private void examine(Root root) {
        try {
            Optional<Descriptor> found = Descriptor.openRoot(root.path);
            if (found.isEmpty()) {
                checkMissing(root);
                return;
            }
            try (Descriptor folder = found.get()) {
                if (root.keeps) {
                    checkOwnership(root, folder.status());
                }
                checkPassage(root, folder);
            }
        } catch (IOException e) {
            findings.add(Finding.fault(
                    CHECK,
                    root + " cannot be used: " + e.getMessage(),
                    "make it a folder that the launcher can reach, or correct the policy"));
        }
    }

    private void checkMissing(Root root) throws IOException {
        Path parent = nearestExisting(Path.of(root.path.toString()));
        if (!root.keeps) {
            findings.add(Finding.warning(CHECK, root + " does not exist", "create it, or take it out of hostRoots"));
        } else if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            findings.add(Finding.fault(
                    CHECK,
                    root + " does not exist, and cannot be made in " + parent,
                    "sudo install -d -m 755 -o %d -g %d %s"
                            .formatted(
                                    policy.service().uid(),
                                    policy.service().gid(),
                                    Shell.quote(root.path.toString()))));
        }
    }

    private void checkOwnership(Root root, FileStatus status) {
        String found = root + " is " + status.ownership();
        if (status.uid() != policy.service().uid()) {
            // A launcher that is root can still fill root's own folders; artifact-svc alone, without root, cannot.
            boolean works =
                    status.uid() == 0 && Credentials.process().uid() == 0 && !root.path.equals(policy.workspace());
            findings.add(new Finding(
                    CHECK,
                    works ? Level.WARNING : Level.FAULT,
                    found + ", and should belong to the service account",
                    "chown " + policy.service().uid() + " " + Shell.quote(root.path.toString())));
        }
        if ((status.mode() & (OTHERS_WRITE | STICKY)) == OTHERS_WRITE) {
            findings.add(Finding.fault(
                    CHECK,
                    found + ", so any account on the host can replace what it holds",
                    "chmod o-w " + Shell.quote(root.path.toString())));
        }
    }

    private void checkPassage(Root root, Descriptor folder) throws IOException {
        FileStatus status = folder.status();
        if (!status.isFolder()) {
            if (root.keeps) {
                throw new IOException("it is not a folder");
            }
            return;
        }
        List<String> barred = new ArrayList<>();
        for (UnixAccount account : Accounts.of(policy)) {
            if (!Credentials.permit(account, Permission.ENTER, folder)) {
                barred.add(account.name());
            }
        }
        if (!barred.isEmpty()) {
            findings.add(new Finding(
                    CHECK,
                    root.keeps ? Level.FAULT : Level.WARNING,
                    root + " is " + status.ownership() + ", which " + String.join(", ", barred) + " cannot pass",
                    "chmod a+x " + Shell.quote(root.path.toString())));
        }
    }

    /** The path, or the folder that it would be made in, with links followed. */
    static Path nearestExisting(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path.toRealPath() : nearestExisting(parent);
    }
}
