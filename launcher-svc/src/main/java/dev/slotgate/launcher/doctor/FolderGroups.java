package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Links;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Slot;
import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tests the groups of folders that exist already against the policy's ids. Slotgate never changes a group, so after a change of
 * {@code sharedGid} or of a slot's gid, every launch in such a folder would be refused.
 */
final class FolderGroups {
    private static final String CHECK = "groups";
    private static final int DEPTH = 3;
    private static final int MOST_FOLDERS = 10_000;

    private record Folder(AbsolutePath path, long gid) {}

    private FolderGroups() {}

    static List<Finding> examine(Policy policy) {
        List<Finding> findings = new ArrayList<>();
        if (!policy.slots().isEmpty()) {
            shared(policy).ifPresent(findings::add);
        }
        for (Slot slot : policy.slots()) {
            for (AbsolutePath own : List.of(policy.homeFolder(slot), policy.tree(slot.user()))) {
                serviceFolder(policy, own)
                        .filter(folder -> folder.gid() != slot.gid() && folder.gid() != policy.sharedGid())
                        .ifPresent(folder -> findings.add(Finding.fault(
                                CHECK,
                                "%s is in group %d, and %s has the gid %d"
                                        .formatted(own, folder.gid(), slot.name(), slot.gid()),
                                regroup(own, folder.gid(), slot.gid()))));
            }
        }
        return findings;
    }

    /** The group that most shared folders have is the one that slots were meant to share. */
    private static Optional<Finding> shared(Policy policy) {
        Map<Long, List<Folder>> byGroup = sharedFolders(policy).stream()
                .filter(folder -> folder.gid() != policy.service().gid() || folder.gid() == policy.sharedGid())
                .collect(Collectors.groupingBy(Folder::gid));
        return byGroup.values().stream()
                .max(Comparator.<List<Folder>>comparingInt(List::size)
                        .thenComparing(folders -> folders.get(0).gid() == policy.sharedGid()))
                .map(folders -> folders.get(0))
                .filter(first -> first.gid() != policy.sharedGid()
                        && policy.slots().stream().noneMatch(slot -> slot.gid() == first.gid()))
                .map(first -> Finding.fault(
                        CHECK,
                        "sharedGid is %d, but the workspace's shared folders, such as %s, are in group %d"
                                .formatted(policy.sharedGid(), first.path(), first.gid()),
                        "set sharedGid to " + first.gid() + ", or run: "
                                + regroup(policy.workspace(), first.gid(), policy.sharedGid())));
    }

    private static List<Folder> sharedFolders(Policy policy) {
        List<Folder> found = new ArrayList<>();
        List<AbsolutePath> level = List.of(policy.workspace());
        for (int depth = 0; depth < DEPTH; depth++) {
            level = level.stream()
                    .flatMap(folder -> children(folder).stream())
                    .filter(child -> !child.equals(policy.usersFolder()))
                    .limit(MOST_FOLDERS)
                    .toList();
            level.forEach(path -> serviceFolder(policy, path).ifPresent(found::add));
        }
        return found;
    }

    private static List<AbsolutePath> children(AbsolutePath folder) {
        try (Stream<Path> entries = Files.list(HostPaths.toFile(folder))) {
            return entries.filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                    .limit(MOST_FOLDERS)
                    .map(HostPaths::nameOf)
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException missingOrClosed) {
            return List.of();
        }
    }

    private static Optional<Folder> serviceFolder(Policy policy, AbsolutePath path) {
        return HostFiles.at(path)
                .filter(status ->
                        status.isFolder() && status.uid() == policy.service().uid())
                .map(status -> new Folder(path, status.gid()));
    }

    private static String regroup(AbsolutePath tree, long from, long to) {
        return "chown -Rh --from=:%d :%d %s"
                .formatted(from, to, Shell.quote(Links.follow(tree).toString()));
    }
}
