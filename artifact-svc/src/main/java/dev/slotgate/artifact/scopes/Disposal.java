package dev.slotgate.artifact.scopes;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.hostfs.TreeRemoval;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets rid of scopes' folders. A folder first loses its name, which closes the scope at once and tells the launcher to
 * cancel its launches. It is then removed a piece at a time, for as long as that takes. Not safe for several threads.
 */
final class Disposal {
    private static final Logger LOG = LoggerFactory.getLogger(Disposal.class);
    private static final Pattern SCOPE = Pattern.compile("session-[0-9a-f]{16}--browser");
    private static final String CLOSED = ".slotgate-closed-";

    /** Entries removed in one go, so that no tree keeps other owners' requests waiting. */
    private static final int EFFORT = 10_000;

    private final Set<AbsolutePath> pending = new LinkedHashSet<>();
    private final Set<AbsolutePath> reported = new HashSet<>();

    /** When this returns, nothing has the name any more. */
    void discard(AbsolutePath dir) throws IOException {
        AbsolutePath rootPath = dir.parent().orElseThrow();
        Optional<Descriptor> found = Descriptor.openRoot(rootPath);
        if (found.isEmpty()) {
            return;
        }
        String closed = CLOSED + UUID.randomUUID();
        try (Descriptor root = found.get()) {
            if (Folders.rename(root, dir.name(), closed)) {
                advance(rootPath.resolve(closed));
            }
        }
    }

    /** Takes on what an earlier process left in a scope root. Names that are not Slotgate's are left alone. */
    void sweep(AbsolutePath rootPath, Predicate<AbsolutePath> leased) throws IOException {
        Optional<Descriptor> found = Descriptor.openRoot(rootPath);
        if (found.isEmpty()) {
            return;
        }
        try (Descriptor root = found.get()) {
            Folders.names(root, name -> name.startsWith(CLOSED)).forEach(name -> pending.add(rootPath.resolve(name)));
            for (String name : Folders.names(root, SCOPE.asMatchPredicate())) {
                if (!leased.test(rootPath.resolve(name))) {
                    LOG.info("Removing a scope that has no lease scope={}", name);
                    discard(rootPath.resolve(name));
                }
            }
        }
    }

    /** Goes on with each folder that is not yet gone. */
    void resume() {
        List.copyOf(pending).forEach(this::advance);
    }

    private void advance(AbsolutePath closed) {
        pending.add(closed);
        try {
            if (remove(closed)) {
                pending.remove(closed);
                reported.remove(closed);
            }
        } catch (IOException e) {
            if (reported.add(closed)) {
                LOG.warn(
                        "Closed scope is not yet removed, and is tried again path={} cause={}",
                        closed,
                        Text.printable(String.valueOf(e.getMessage())));
            }
        }
    }

    private static boolean remove(AbsolutePath closed) throws IOException {
        Optional<Descriptor> found = Descriptor.openRoot(closed.parent().orElseThrow());
        if (found.isEmpty()) {
            return true;
        }
        try (Descriptor root = found.get()) {
            return TreeRemoval.remove(root, closed.name(), EFFORT);
        }
    }
}
