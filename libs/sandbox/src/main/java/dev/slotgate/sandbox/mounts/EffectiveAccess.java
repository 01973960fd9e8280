package dev.slotgate.sandbox.mounts;

import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a step's mounts and Landlock rules allow at each path, read from the layout that the helper is given. */
public final class EffectiveAccess {
    private final Step step;
    private final Map<List<String>, MountLayout.Node> nodes = new HashMap<>();

    /** The layout is worked out at the first question, which a step that is denied nothing never causes. */
    public EffectiveAccess(Step step) {
        this.step = step;
    }

    public Step step() {
        return step;
    }

    /** A Landlock rule covers all beneath it, so any mount above may give the right. */
    public boolean allowsReading(AbsolutePath path) {
        return !isStandIn(path)
                && above(path).anyMatch(node -> node.rights() != MountRights.NONE && node.rights() != MountRights.LIST);
    }

    public boolean allowsWriting(AbsolutePath path) {
        return switch (nearest(path).rights()) {
            case WRITE, DEVICE, TERMINALS -> true;
            // What can be written in /proc never comes up for an explanation.
            case NONE, LIST, READ, PROCESSES -> false;
        };
    }

    /** Whether the path is in scaffolding or a mask, which the step has in place of what the host has there. */
    public boolean isStandIn(AbsolutePath path) {
        MountLayout.Node node = nearest(path);
        return node.rights() == MountRights.NONE && !(node.content() instanceof MountContent.Bind);
    }

    private MountLayout.Node nearest(AbsolutePath path) {
        return above(path).findFirst().orElseThrow();
    }

    private Stream<MountLayout.Node> above(AbsolutePath path) {
        Map<List<String>, MountLayout.Node> placed = nodes();
        return IntStream.iterate(path.depth(), depth -> depth >= 0, depth -> depth - 1)
                .mapToObj(depth -> placed.get(path.names().subList(0, depth)))
                .filter(Objects::nonNull);
    }

    private synchronized Map<List<String>, MountLayout.Node> nodes() {
        if (nodes.isEmpty()) {
            try {
                MountPlanner.of(step)
                        .nodes()
                        .forEach(node -> nodes.put(node.target().names(), node));
            } catch (IOException | RefusedException e) {
                throw new IllegalStateException("the layout of a running step cannot be worked out again", e);
            }
        }
        return nodes;
    }
}
