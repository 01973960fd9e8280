package dev.slotgate.hostfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import jnr.constants.platform.Errno;

/**
 * Visits all that lies below some folders, across mounts and following no link. Steps decide what is there, so all the
 * visits of one search share a bound.
 */
public final class TreeSearch {
    public static final int MOST_NAMES = 1_000_000;
    public static final int MOST_DEPTH = 256;

    /** One name. {@code spelt} is false where it is no UTF-8, and {@code path} is then not the true name. */
    public record Entry(AbsolutePath path, boolean spelt, FileStatus status) {}

    @FunctionalInterface
    public interface Visitor {
        /** Returns whether to look inside, if the entry is a folder. */
        boolean visit(Entry entry) throws IOException, RefusedException;
    }

    private final int mostNames;
    private int names;

    public TreeSearch(int mostNames) {
        this.mostNames = mostNames;
    }

    /**
     * Without root, it leaves out another account's folder that this process cannot enter, since its steps cannot either.
     *
     * @throws IOException if any other folder cannot be listed
     * @throws RefusedException {@code TOO_LARGE} past the bound
     */
    public void below(Descriptor folder, Visitor visitor) throws IOException, RefusedException {
        below(folder, true, visitor);
    }

    private void below(Descriptor folder, boolean spelt, Visitor visitor) throws IOException, RefusedException {
        if (!folder.status().isFolder() || isOutOfReach(folder)) {
            return;
        }
        try (FolderListing listing = new FolderListing(folder)) {
            for (byte[] name = listing.next(); name != null; name = listing.next()) {
                visit(folder, spelt, name, visitor);
            }
        }
    }

    private void visit(Descriptor folder, boolean spelt, byte[] name, Visitor visitor)
            throws IOException, RefusedException {
        String text = Text.decode(name);
        AbsolutePath path = folder.path().resolve(text);
        if (++names > mostNames || path.depth() > MOST_DEPTH) {
            throw tooLarge(folder.path());
        }
        Optional<FileStatus> status = FileStatus.at(folder.number(), Linux.terminated(name));
        if (status.isEmpty()) {
            Errno errno = Linux.errno();
            if (errno != Errno.ENOENT) {
                throw new SystemCallException("examine", path, errno);
            }
            return;
        }
        Entry entry = new Entry(path, spelt && Arrays.equals(text.getBytes(UTF_8), name), status.get());
        Optional<Descriptor> inner =
                visitor.visit(entry) && entry.status().isFolder() ? folder.child(name, text) : Optional.empty();
        if (inner.isPresent()) {
            try (Descriptor open = inner.get()) {
                below(open, entry.spelt(), visitor);
            }
        }
    }

    private static boolean isOutOfReach(Descriptor folder) throws IOException {
        UnixAccount self = Credentials.process();
        return self.uid() != 0
                && folder.status().uid() != self.uid()
                && !Credentials.permit(self, Permission.ENTER, folder);
    }

    private RefusedException tooLarge(AbsolutePath folder) {
        return Refusal.of(
                        Code.TOO_LARGE,
                        "finding what to restrict takes more than %d names or %d levels of folders; it got to %s"
                                .formatted(mostNames, MOST_DEPTH, Text.shorten(folder.toString(), 200)),
                        "narrow the patterns in blocked and readOnly, or the grants")
                .exception();
    }
}
