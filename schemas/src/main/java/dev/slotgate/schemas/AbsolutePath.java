package dev.slotgate.schemas;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An absolute path in its one canonical spelling: no dot components, no repeated or trailing slash. It is only a
 * name, and never looks at a file system. Unlike {@link java.nio.file.Path} it holds any character under any locale.
 */
public record AbsolutePath(List<String> names) implements Comparable<AbsolutePath> {
    public static final AbsolutePath ROOT = new AbsolutePath(List.of());

    public AbsolutePath {
        names = List.copyOf(names);
        for (String name : names) {
            if (name.isEmpty()
                    || name.equals(".")
                    || name.equals("..")
                    || name.indexOf('/') >= 0
                    || name.indexOf('\0') >= 0) {
                throw new IllegalArgumentException("not a file name: \"" + name + "\"");
            }
        }
    }

    /** Reads any spelling that starts with a slash. */
    public static AbsolutePath of(String spelling) {
        if (!spelling.startsWith("/")) {
            throw new IllegalArgumentException("not an absolute path: \"" + spelling + "\"");
        }
        return ROOT.resolve(spelling);
    }

    /** Resolves an absolute or relative spelling lexically. As in the kernel, {@code /..} is {@code /}. */
    public AbsolutePath resolve(String spelling) {
        List<String> resolved = new ArrayList<>(spelling.startsWith("/") ? List.of() : names);
        for (int start = 0, end; start < spelling.length(); start = end + 1) {
            int slash = spelling.indexOf('/', start);
            end = slash < 0 ? spelling.length() : slash;
            String name = spelling.substring(start, end);
            if (name.equals("..")) {
                if (!resolved.isEmpty()) {
                    resolved.remove(resolved.size() - 1);
                }
            } else if (!name.isEmpty() && !name.equals(".")) {
                resolved.add(name);
            }
        }
        return new AbsolutePath(resolved);
    }

    /** Whether this is {@code other} or lies beneath it. */
    public boolean isWithin(AbsolutePath other) {
        if (depth() < other.depth()) {
            return false;
        }
        // From the end, where paths differ soonest.
        for (int i = other.depth() - 1; i >= 0; i--) {
            if (!names.get(i).equals(other.names.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether this lies beneath {@code other} and is not {@code other} itself. */
    public boolean isBelow(AbsolutePath other) {
        return depth() > other.depth() && isWithin(other);
    }

    /** The names that lead from {@code ancestor} down to this path. */
    public List<String> namesBelow(AbsolutePath ancestor) {
        if (!isWithin(ancestor)) {
            throw new IllegalArgumentException(this + " is not within " + ancestor);
        }
        return names.subList(ancestor.depth(), depth());
    }

    /** Where this path is once {@code ancestor} goes by another name. */
    public AbsolutePath rebase(AbsolutePath ancestor, AbsolutePath otherName) {
        return otherName.resolve(String.join("/", namesBelow(ancestor)));
    }

    public Optional<AbsolutePath> parent() {
        return names.isEmpty() ? Optional.empty() : Optional.of(new AbsolutePath(names.subList(0, depth() - 1)));
    }

    /** The last name, which is empty for the root. */
    public String name() {
        return names.isEmpty() ? "" : names.get(depth() - 1);
    }

    public int depth() {
        return names.size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AbsolutePath path && depth() == path.depth() && isWithin(path);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    /** Orders a folder directly before all that it holds. */
    @Override
    public int compareTo(AbsolutePath other) {
        for (int i = 0; i < Math.min(depth(), other.depth()); i++) {
            int order = names.get(i).compareTo(other.names.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(depth(), other.depth());
    }

    @Override
    public String toString() {
        StringBuilder spelling = new StringBuilder(64);
        for (int i = 0; i < depth(); i++) {
            spelling.append('/').append(names.get(i));
        }
        return names.isEmpty() ? "/" : spelling.toString();
    }
}
