package dev.slotgate.audit.console;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.schemas.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A denial's path, one component at a time, with what is known of each. Only a recorded fact marks one as blocking. */
public record DrawnPath(List<Part> parts) {
    private static final List<String> RESTRICTIONS = List.of("blocked", "readOnly");

    /** The note is empty where there is nothing to say. */
    public record Part(String name, String note, boolean blocks) {}

    /** Its one or two resolved paths, and then the blocking one if a link led through that on the way. */
    static List<DrawnPath> of(Denial denial, List<EnforcedGrant> grants) {
        List<String> paths = Stream.of(denial.getResolvedPath(), denial.getOtherResolvedPath())
                .filter(Objects::nonNull)
                .filter(path -> path.startsWith("/"))
                .collect(Collectors.toCollection(ArrayList::new));
        BlockedAt blocker = denial.getBlockedAt();
        if (blocker != null && paths.stream().noneMatch(path -> prefixes(path).contains(blocker.getPath()))) {
            paths.add(blocker.getPath());
        }
        return paths.stream()
                .map(path -> new DrawnPath(prefixes(path).stream()
                        .map(prefix -> part(prefix, denial, grants))
                        .toList()))
                .toList();
    }

    private static Part part(String path, Denial denial, List<EnforcedGrant> grants) {
        String name = path.equals("/") ? path : path.substring(path.lastIndexOf('/') + 1);
        BlockedAt blocker = denial.getBlockedAt();
        if (blocker != null && blocker.getPath().equals(path)) {
            return new Part(name, "%d:%d %s".formatted(blocker.getUid(), blocker.getGid(), blocker.getMode()), true);
        }
        List<String> access = grants.stream()
                .filter(grant -> grant.getPath().equals(path))
                .map(EnforcedGrant::getAccess)
                .toList();
        List<String> restrictions =
                access.stream().filter(RESTRICTIONS::contains).toList();
        if (!restrictions.isEmpty()) {
            return new Part(name, String.join(", ", restrictions), is(denial, Code.BLOCKED));
        }
        boolean target = path.equals(denial.getResolvedPath()) && denial.getOtherResolvedPath() == null;
        if (target && is(denial, Code.NO_GRANT)) {
            return new Part(name, "not granted", true);
        }
        if (target && is(denial, Code.PRIVATE_MOUNT)) {
            return new Part(name, "hidden from the step", true);
        }
        return new Part(name, access.isEmpty() ? "" : String.join(", ", access) + " grant", false);
    }

    private static boolean is(Denial denial, Code code) {
        return denial.getCode().equals(code.name());
    }

    private static List<String> prefixes(String path) {
        List<String> prefixes = new ArrayList<>(List.of("/"));
        for (int end = 2; end <= path.length(); end++) {
            if (end == path.length() || path.charAt(end) == '/') {
                prefixes.add(path.substring(0, end));
            }
        }
        return prefixes;
    }
}
