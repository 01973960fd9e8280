package dev.slotgate.launcher.sandbox;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a step's mounts and Landlock rules allow at each path, read from the layout that the helper is given. */
public final class Reach {
    private final Step step;
    private final Map<AbsolutePath, Layout.Node> nodes = new HashMap<>();

    /** The layout is worked out at the first question, which a step that is denied nothing never causes. */
    public Reach(Step step) {
        this.step = step;
    }

    /** A Landlock rule covers all beneath it, so any mount above may give the right. */
    public boolean allowsReading(AbsolutePath path) {
        return !isStandIn(path)
                && above(path).anyMatch(node -> node.exposure() != Exposure.NONE && node.exposure() != Exposure.LIST);
    }

    public boolean allowsWriting(AbsolutePath path) {
        return switch (nearest(path).exposure()) {
            case WRITE, DEVICE, TERMINALS -> true;
            case NONE, LIST, READ -> false;
        };
    }

    /** Whether the path is in scaffolding or a mask, which the step has in place of what the host has there. */
    public boolean isStandIn(AbsolutePath path) {
        Layout.Node node = nearest(path);
        return node.exposure() == Exposure.NONE && !(node.content() instanceof Content.Bind);
    }

    private Layout.Node nearest(AbsolutePath path) {
        return above(path).findFirst().orElseThrow();
    }

    private Stream<Layout.Node> above(AbsolutePath path) {
        Map<AbsolutePath, Layout.Node> placed = nodes();
        return Stream.iterate(Optional.of(path), Optional::isPresent, at -> at.flatMap(AbsolutePath::parent))
                .flatMap(at -> at.map(placed::get).stream());
    }

    private synchronized Map<AbsolutePath, Layout.Node> nodes() {
        if (nodes.isEmpty()) {
            try {
                LayoutBuilder.of(step).nodes().forEach(node -> nodes.put(node.target(), node));
            } catch (IOException | RefusedException e) {
                throw new IllegalStateException("the layout of a running step cannot be worked out again", e);
            }
        }
        return nodes;
    }
}
