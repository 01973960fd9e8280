package dev.slotgate.sandbox.mounts;

import static dev.slotgate.sandbox.mounts.PublicTrees.OTHERS_ENTER;
import static dev.slotgate.sandbox.mounts.PublicTrees.OTHERS_READ;
import static java.util.Objects.requireNonNull;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Links;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of /etc that are links out of the system paths, as resolv.conf often is and on NixOS nearly all are. A step gets
 * each link on the way and the file at its end, if any user of the host may read that.
 */
final class LinkedSettings {
    private static final int MOST = 512;
    private static final int MOST_NAMES = 50_000;

    private static volatile @Nullable LinkedSettings latest;

    private record Setting(AbsolutePath path, Links.Chain chain) {}

    private final List<Setting> settings = new ArrayList<>();

    /** When each searched folder, and each folder that holds a link on the way, was last changed. */
    private final Map<Path, FileTime> stamps = new HashMap<>();

    private int names;

    private LinkedSettings() {}

    /** Searches again only if a folder has changed since the last search. */
    static LinkedSettings ofHost() throws IOException {
        LinkedSettings last = latest;
        if (last != null
                && last.stamps.entrySet().stream()
                        .allMatch(each -> stamp(each.getKey()).equals(each.getValue()))) {
            return last;
        }
        LinkedSettings found = new LinkedSettings();
        found.search(Links.follow(SystemPaths.ETC));
        latest = found;
        return found;
    }

    private static FileTime stamp(Path folder) {
        try {
            return Files.getLastModifiedTime(folder);
        } catch (IOException gone) {
            return FileTime.fromMillis(0);
        }
    }

    private void search(AbsolutePath tree) throws IOException {
        List<AbsolutePath> links = new ArrayList<>();
        Files.walkFileTree(HostPaths.toFile(tree), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                stamps.put(folder, attributes.lastModifiedTime());
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isSymbolicLink() && mayLeadOut(file)) {
                    links.add(HostPaths.nameOf(requireNonNull(file.getParent()))
                            .resolve(file.getFileName().toString()));
                }
                return ++names < MOST_NAMES ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException closedOrGone) {
                return FileVisitResult.CONTINUE;
            }
        });
        for (AbsolutePath link : links) {
            consider(link);
        }
    }

    /** Most links there lead straight into /usr, or to a neighbour that is looked at in its turn. */
    private static boolean mayLeadOut(Path link) {
        try {
            Path text = Files.readSymbolicLink(link);
            return !link.resolveSibling(text).normalize().startsWith("/usr")
                    && (text.isAbsolute() || text.getNameCount() > 1);
        } catch (IOException gone) {
            return false;
        }
    }

    private void consider(AbsolutePath link) throws IOException {
        Links.Chain chain = Links.chain(link);
        List<AbsolutePath> outside = Stream.concat(chain.links().stream().map(Links.Link::path), Stream.of(chain.end()))
                .filter(path -> !View.isSystemPath(path))
                .toList();
        if (outside.isEmpty()
                || settings.size() == MOST
                || outside.stream().anyMatch(SystemPaths::isReplaced)
                || !chain.links().stream().allMatch(each -> isTheAdministrators(each.path()))
                || (View.isOnSystemPath(chain.end()) && !View.isSystemPath(chain.end()))) {
            return;
        }
        outside.forEach(
                path -> stamps.computeIfAbsent(HostPaths.toFile(path.parent().orElse(path)), LinkedSettings::stamp));
        boolean isNew = settings.stream()
                .noneMatch(known -> chain.end().isWithin(known.chain().end()));
        settings.add(new Setting(link, chain));
        if (isNew
                && !View.isSystemPath(chain.end())
                && isPublic(chain)
                && Files.isDirectory(HostPaths.toFile(chain.end()))) {
            search(chain.end());
        }
    }

    /** Or anyone who may write a linked folder could choose what every step sees. */
    private static boolean isTheAdministrators(AbsolutePath link) {
        return HostFiles.at(link)
                .map(FileStatus::uid)
                .equals(HostFiles.at(Links.follow(SystemPaths.ETC)).map(FileStatus::uid));
    }

    private static boolean isPublic(Links.Chain chain) {
        return !PublicTrees.lacks(chain.end(), OTHERS_READ)
                && Stream.concat(chain.links().stream().map(Links.Link::path), Stream.of(chain.end()))
                        .flatMap(path -> Stream.iterate(
                                path.parent(),
                                Optional::isPresent,
                                folder -> folder.get().parent()))
                        .noneMatch(folder -> PublicTrees.lacks(folder.get(), OTHERS_ENTER));
    }

    /** None for a file that the step has a version of its own of, or that lies where its grants decide. */
    List<MountClaim> claims(View view, List<MountClaim> others) throws IOException, RefusedException {
        List<MountClaim> claims = new ArrayList<>();
        for (Setting setting : settings) {
            AbsolutePath end = setting.chain().end();
            boolean governed = Stream.concat(view.visible().stream().map(CheckedPath::realPath), view.hidden().stream())
                    .anyMatch(tree -> end.isWithin(tree)
                            || tree.isWithin(end)
                            || setting.chain().links().stream()
                                    .anyMatch(link -> link.path().isWithin(tree) && !View.isSystemPath(link.path())));
            if (governed
                    || others.stream().anyMatch(claim -> claim.path().equals(setting.path()))
                    || !isPublic(setting.chain())) {
                continue;
            }
            setting.chain().links().stream()
                    .filter(link -> !View.isSystemPath(link.path()))
                    .forEach(link -> claims.add(MountClaim.link(link)));
            Optional<CheckedPath> found = View.isSystemPath(end) ? Optional.empty() : HostPaths.find(end);
            if (found.isPresent()) {
                claims.addAll(PublicTrees.publicPartOf(found.get()));
            }
        }
        return claims;
    }
}
