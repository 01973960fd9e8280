package dev.slotgate.sandbox.denials;

import dev.slotgate.schemas.AbsolutePath;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@link Probe}s of a running step. They are few, however many files a program tries. */
final class HeldProbes {
    private static final int MOST_OF_A_KIND = 64;

    /** Once a kind is full, its last denial counts the further calls too. */
    static final class Held {
        final Probe kind;
        final Causes.Judged judged;
        final Cause.Denied denied;
        long count;

        private Held(Probe kind, Causes.Judged judged, Cause.Denied denied) {
            this.kind = kind;
            this.judged = judged;
            this.denied = denied;
        }
    }

    private final Map<Probe, List<Held>> byKind = new EnumMap<>(Probe.class);

    /** False if it must be judged at once, because counting it with another could hide a swallowed read. */
    boolean hold(Probe kind, Causes.Judged judged, Cause.Denied denied) {
        List<Held> held = byKind.computeIfAbsent(kind, unused -> new ArrayList<>());
        Optional<Held> same = held.stream()
                .filter(each ->
                        each.judged.call().program().equals(judged.call().program())
                                && Causes.identity(each.judged.call(), each.denied)
                                        .equals(Causes.identity(judged.call(), denied)))
                .findFirst();
        if (same.isEmpty() && held.size() < MOST_OF_A_KIND) {
            held.add(new Held(kind, judged, denied));
        } else if (same.isEmpty() && kind.canBeARead()) {
            return false;
        }
        same.orElse(held.get(held.size() - 1)).count += judged.call().count();
        return true;
    }

    List<Held> all() {
        return byKind.values().stream().flatMap(List::stream).toList();
    }

    /** False if the program may have been after what it could not read. */
    boolean wasOnlyLooking(Held held, boolean otherwiseDenied) {
        return switch (held.kind) {
            case ANCESTOR -> wasPassing(held);
            case UNGRANTED_DATABASE -> otherwiseDenied;
            default -> true;
        };
    }

    /** Only a program that lists the root and more is just passing, and it lists no folder more often than the root. */
    private boolean wasPassing(Held held) {
        List<Held> listed = byKind.getOrDefault(Probe.ANCESTOR, List.of()).stream()
                .filter(each ->
                        each.judged.call().program().equals(held.judged.call().program()))
                .toList();
        return listed.size() > 1
                && listed.stream()
                        .anyMatch(each -> AbsolutePath.ROOT.equals(each.denied.resolved()) && each.count >= held.count);
    }
}
