package dev.slotgate.policy.file;

import dev.slotgate.policy.FolderNames;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses folders so placed that a grant of one would reach secrets, browser scopes or another user's files. */
public final class Overlaps {
    private final Problems problems;

    public Overlaps(Problems problems) {
        this.problems = problems;
    }

    /** A folder is absent if it could not be read, which has been reported already. */
    public void check(
            Optional<Located<AbsolutePath>> workspace,
            Optional<Located<AbsolutePath>> slotRoot,
            Optional<Located<AbsolutePath>> scopeRoot,
            Optional<Located<AbsolutePath>> secretsDir,
            List<Located<AbsolutePath>> hostRoots) {
        List<Located<AbsolutePath>> managed =
                Stream.concat(workspace.stream(), slotRoot.stream()).toList();
        List<Located<AbsolutePath>> roots =
                Stream.concat(managed.stream(), hostRoots.stream()).toList();

        secretsDir.ifPresent(secrets -> keepApart(secrets, roots, "secrets could be granted"));
        scopeRoot.ifPresent(scopes -> keepApart(scopes, roots, "another user's browser scope could be granted"));
        scopeRoot.ifPresent(scopes -> keepApart(scopes, secretsDir.stream().toList(), "a scope could hold secrets"));
        hostRoots.forEach(root -> keepApart(root, managed, "users' folders could be granted as the host's"));
        if (workspace.isPresent() && slotRoot.isPresent()) {
            keepOutOf(slotRoot.get(), workspace.get(), FolderNames.USERS);
            FolderNames.SLOT_AREAS.forEach(area -> keepOutOf(workspace.get(), slotRoot.get(), area));
        }
    }

    private void keepApart(Located<AbsolutePath> folder, List<Located<AbsolutePath>> others, String danger) {
        for (Located<AbsolutePath> other : others) {
            if (folder.value().isWithin(other.value()) || other.value().isWithin(folder.value())) {
                problems.add(
                        Math.max(folder.line(), other.line()),
                        "%s %s and %s %s overlap, so %s; neither may lie in the other"
                                .formatted(folder.key(), folder.value(), other.key(), other.value(), danger));
            }
        }
    }

    private void keepOutOf(Located<AbsolutePath> folder, Located<AbsolutePath> root, String child) {
        AbsolutePath owned = root.value().resolve(child);
        if (folder.value().isWithin(owned)) {
            problems.add(
                    Math.max(folder.line(), root.line()),
                    "%s %s must not lie in %s, where each folder belongs to one user"
                            .formatted(folder.key(), folder.value(), owned));
        }
    }
}
