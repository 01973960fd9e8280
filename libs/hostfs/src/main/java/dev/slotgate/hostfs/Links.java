package dev.slotgate.hostfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import jnr.constants.platform.Errno;

/** Says where a path leads. The answer is a name to report, never a reason to allow anything. */
public final class Links {
    private static final int MOST_LINKS = 40;

    /** A link, by its link-free path, and what it holds. */
    public record Link(AbsolutePath path, String text) {}

    /** The links that a path passes, in order, and where it ends. */
    public record Chain(List<Link> links, AbsolutePath end) {}

    private Links() {}

    /** Follows links as the kernel would, and keeps the rest of the path from where it dangles or loops. */
    public static AbsolutePath follow(AbsolutePath path) {
        int direct = openDirect(path);
        if (direct >= 0) {
            Linux.JNR.close(direct);
            return path;
        }
        return Linux.errno() == Errno.ENOENT ? path : followEach(path);
    }

    /** As {@code open} with {@code O_PATH}, but any link on the way is the error {@code ELOOP}. */
    static int openDirect(AbsolutePath path) {
        return Linux.openPath(Linux.AT_FDCWD, Linux.name(path.toString()), 0, Linux.RESOLVE_NO_SYMLINKS);
    }

    /** As {@link #follow}, for a path that could not be opened directly. */
    static AbsolutePath followEach(AbsolutePath path) {
        return chain(path).end();
    }

    public static Chain chain(AbsolutePath path) {
        // A link's target is any bytes. Latin-1 carries them through strings unharmed.
        Deque<String> ahead = new ArrayDeque<>(split(path.toString().getBytes(UTF_8)));
        AbsolutePath reached = AbsolutePath.ROOT;
        List<Link> followed = new ArrayList<>();
        while (!ahead.isEmpty()) {
            AbsolutePath next = reached.resolve(ahead.removeFirst());
            Optional<byte[]> target = followed.size() < MOST_LINKS ? target(next) : Optional.empty();
            if (target.isEmpty()) {
                reached = next;
                continue;
            }
            followed.add(new Link(decoded(next), Text.decode(target.get())));
            if (target.get()[0] == '/') {
                reached = AbsolutePath.ROOT;
            }
            List<String> names = split(target.get());
            for (int i = names.size() - 1; i >= 0; i--) {
                ahead.addFirst(names.get(i));
            }
        }
        return new Chain(List.copyOf(followed), decoded(reached));
    }

    private static AbsolutePath decoded(AbsolutePath latin1) {
        return AbsolutePath.of(Text.decode(latin1.toString().getBytes(ISO_8859_1)));
    }

    private static Optional<byte[]> target(AbsolutePath latin1) {
        byte[] name = Linux.terminated(latin1.toString().getBytes(ISO_8859_1));
        byte[] target = new byte[Linux.PATH_MAX];
        long length = Linux.CALLS.readlinkat(Linux.AT_FDCWD, name, target, target.length);
        return length > 0 ? Optional.of(Arrays.copyOf(target, (int) length)) : Optional.empty();
    }

    private static List<String> split(byte[] path) {
        return List.of(new String(path, ISO_8859_1).split("/", -1));
    }
}
