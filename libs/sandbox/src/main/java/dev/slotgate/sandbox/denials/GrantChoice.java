package dev.slotgate.sandbox.denials;

import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.schemas.AbsolutePath;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Picks the path to propose for a denied call: the least that is likely to be enough. */
record GrantChoice(DenialContext context) {
    /** Programs use these as a whole, file after file. */
    private static final Set<String> WHOLES = Set.of(".git", "node_modules", "site-packages", ".venv");

    /** Code loads its neighbours. */
    private static final Pattern CODE =
            Pattern.compile(".+\\.(c|cc|cpp|h|hpp|py|js|mjs|cjs|ts|rs|go|java|class|jar|rb|pm|so(\\.[0-9.]+)?)");

    AbsolutePath forCall(FileAttempt attempt) {
        AbsolutePath path = attempt.subject();
        if (attempt.operation() == Operation.CONNECT) {
            // A socket is replaced whenever its server restarts.
            path = path.parent().orElse(path);
        } else if (attempt.operation() == Operation.MKDIR && holdsAGrant(path) && isPrepared(path)) {
            // Its neighbours are other steps' folders. Preparation makes this one.
            path = attempt.path();
        }
        // A request cannot name what is not UTF-8, only a folder that holds it.
        return attempt.isUtf8()
                ? widen(path, attempt.changes())
                : new AbsolutePath(path.names().stream()
                        .takeWhile(name -> !name.contains("\\x"))
                        .toList());
    }

    /** A link cannot be granted, only the folder that holds it. Empty if that would be far too much. */
    Optional<AbsolutePath> forLink(AbsolutePath link) {
        AbsolutePath wider = widen(link, false);
        return wider.equals(link)
                ? link.parent()
                        .filter(folder -> !isLikeAHome(folder)
                                && !folder.equals(context.policy().workspace()))
                : Optional.of(wider);
    }

    AbsolutePath widen(AbsolutePath path, boolean writing) {
        int top = context.rootOf(path).map(AbsolutePath::depth).orElse(0);
        for (int depth = top + 1; depth < path.depth(); depth++) {
            if (WHOLES.contains(path.names().get(depth - 1))) {
                return new AbsolutePath(path.names().subList(0, depth));
            }
        }
        if (writing) {
            return path;
        }
        return installation(path)
                .or(() ->
                        path.parent().filter(folder -> CODE.matcher(path.name()).matches() && !holdsAGrant(folder)))
                .filter(folder -> folder.depth() > top && !isLikeAHome(folder))
                .orElse(path);
    }

    /** A program in PREFIX/bin needs what is in PREFIX/lib. In a person's own folders, that may be ~/.local. */
    private Optional<AbsolutePath> installation(AbsolutePath program) {
        return program.parent()
                .filter(folder ->
                        folder.name().equals("bin") && !context.policy().isPersonal())
                .flatMap(AbsolutePath::parent)
                .filter(prefix -> !holdsAGrant(prefix)
                        && !prefix.name().equals(".local")
                        && HostFiles.at(prefix.resolve("lib")).isPresent());
    }

    /** Such as a person's home, or a user's whole tree. */
    private boolean isLikeAHome(AbsolutePath folder) {
        return folder.depth() <= 2
                || folder.parent().equals(Optional.of(context.policy().usersFolder()));
    }

    private boolean holdsAGrant(AbsolutePath folder) {
        return context.grants(false).stream().anyMatch(grant -> grant.path().isBelow(folder));
    }

    private boolean isPrepared(AbsolutePath path) {
        return !context.policy().isPersonal() && path.isWithin(context.policy().workspace());
    }
}
