package dev.slotgate.hostfs;

import dev.slotgate.events.Place;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of the host's files that one request has looked at. A root is opened following links, and nothing below it
 * is. A name that has been found keeps meaning that inode until the tree is closed; a missing one is looked for again.
 * One thread uses it at a time.
 */
public final class HostTree implements AutoCloseable {
    /** Keeps one request from using up the descriptors of all. */
    public static final int MOST_INODES = 16_384;

    private final Map<AbsolutePath, Node> roots = new HashMap<>();
    private final List<Descriptor> open = new ArrayList<>();

    private record Node(Descriptor descriptor, Map<String, Node> children) {}

    /** Opens what exists of a place. Refuses with {@code PATH_IS_LINK} if any name below the place's root is a link. */
    public PathTrail walk(Place place) throws IOException, RefusedException {
        AbsolutePath root = AbsolutePath.of(place.getRoot());
        AbsolutePath path = AbsolutePath.of(place.getPath());
        List<String> names = path.namesBelow(root);
        List<Descriptor> existing = new ArrayList<>();
        Node node = roots.containsKey(root) ? roots.get(root) : keep(roots, root, Descriptor.openRoot(root));
        while (node != null) {
            existing.add(node.descriptor());
            if (existing.size() > names.size()) {
                break;
            }
            node = child(node, names.get(existing.size() - 1), place);
        }
        return new PathTrail(root, path, existing);
    }

    private @Nullable Node child(Node parent, String name, Place place) throws IOException, RefusedException {
        Node known = parent.children().get(name);
        if (known != null) {
            return known;
        }
        Node found = keep(parent.children(), name, parent.descriptor().child(name));
        if (found != null && found.descriptor().status().type() == FileStatus.Type.LINK) {
            parent.children().remove(name);
            throw isLink(place, found.descriptor().path());
        }
        return found;
    }

    private <K> @Nullable Node keep(Map<K, Node> nodes, K key, Optional<Descriptor> found) throws RefusedException {
        if (found.isEmpty()) {
            return null;
        }
        open.add(found.get());
        requireRoomFor(open.size());
        Node node = new Node(found.get(), new HashMap<>());
        nodes.put(key, node);
        return node;
    }

    /** Refuses with {@code TOO_LARGE} past {@link #MOST_INODES}. */
    public static void requireRoomFor(int inodes) throws RefusedException {
        if (inodes > MOST_INODES) {
            throw Refusal.of(
                            Code.TOO_LARGE,
                            "the request's paths run through more than " + MOST_INODES + " files and folders",
                            "grant a few common parents instead")
                    .exception();
        }
    }

    private static RefusedException isLink(Place place, AbsolutePath link) {
        AbsolutePath leadsTo = Links.follow(AbsolutePath.of(place.getPath()));
        return Refusal.of(
                        Code.PATH_IS_LINK,
                        "%s is a symbolic link, so %s leads to %s".formatted(link, place.getWritten(), leadsTo),
                        "name the real path, or replace the link with what it points to")
                .at(place.getWritten(), leadsTo)
                .exception();
    }

    @Override
    public void close() {
        open.forEach(Descriptor::close);
    }
}
