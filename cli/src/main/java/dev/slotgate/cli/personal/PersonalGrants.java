package dev.slotgate.cli.personal;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Links;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.PathPattern;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The paths that the caller has named, as their shell means them, links included.
 *
 * @param links on the way to the grants, so that the command can use the same spellings
 * @param byDefault no grant was named, so the current folder is the one
 */
public record PersonalGrants(Request request, Path here, boolean byDefault, List<Links.Link> links) {

    public static PersonalGrants of(Request flagged, Path here) {
        boolean byDefault =
                flagged.getRead().isEmpty() && flagged.getWrite().isEmpty() && flagged.getOutputDir() == null;
        Request request = Request.newBuilder(flagged)
                .setCwd(resolve(here, flagged.getCwd() == null ? "." : flagged.getCwd()))
                .setRead(resolve(here, flagged.getRead()))
                .setWrite(resolve(here, byDefault ? List.of(".") : flagged.getWrite()))
                .setBlocked(resolve(here, flagged.getBlocked()))
                .setReadOnly(resolve(here, flagged.getReadOnly()))
                .setOutputDir(flagged.getOutputDir() == null ? null : resolve(here, flagged.getOutputDir()))
                .setExpectedDenials(flagged.getExpectedDenials().stream()
                        .map(entry -> entry.getPath() == null
                                ? entry
                                : ExpectedDenial.newBuilder(entry)
                                        .setPath(resolve(here, entry.getPath()))
                                        .build())
                        .toList())
                .build();
        List<Links.Link> links = Stream.concat(flagged.getRead().stream(), flagged.getWrite().stream())
                .map(AbsolutePath.of(here.toString())::resolve)
                .flatMap(path -> Links.chain(path).links().stream())
                .filter(link -> !View.isSystemPath(link.path())
                        && !link.path().toString().matches("/(proc|dev)/.*"))
                .toList();
        return new PersonalGrants(request, here, byDefault, links);
    }

    boolean cover(Path path) {
        return Stream.concat(request.getRead().stream(), writable().stream()).anyMatch(path::startsWith);
    }

    /** Each path of the request is a root, so the rules allow it, and a link on the way to it is followed. */
    List<AbsolutePath> rootsOf(Request whole) {
        return Stream.of(
                        List.of(resolve(here, "."), whole.getCwd()),
                        whole.getRead(),
                        writable(),
                        plainParts(whole.getBlocked()),
                        plainParts(whole.getReadOnly()))
                .flatMap(List::stream)
                .filter(path -> !path.isEmpty())
                .distinct()
                .map(AbsolutePath::of)
                .toList();
    }

    /** In a root a star is an ordinary character, so a pattern's root ends before its first. */
    private List<String> plainParts(List<String> patterns) {
        AbsolutePath start = AbsolutePath.of(resolve(here, "."));
        return patterns.stream()
                .filter(pattern -> !pattern.isEmpty())
                .map(AbsolutePath::of)
                .map(path -> PathPattern.of(path.isWithin(start) ? start : AbsolutePath.ROOT, path))
                .map(pattern -> pattern.base().toString())
                .toList();
    }

    /** Preparation changes nothing in the caller's folders, so a missing write grant is made here. */
    void createMissingFolders(Caller owner) {
        for (String grant : writable()) {
            try {
                create(Path.of(grant), owner);
            } catch (IOException e) {
                throw new Fault("cannot create the write grant " + grant, e);
            }
        }
    }

    void print(ResultPrinter printer) {
        printer.line("slotgate: running as you, with these grants");
        request.getRead().forEach(path -> printer.fact("read", path));
        writable().forEach(path -> printer.fact("write", path));
        request.getReadOnly().forEach(path -> printer.fact("readOnly", path));
        request.getBlocked().forEach(path -> printer.fact("blocked", path));
    }

    private List<String> writable() {
        return Stream.concat(request.getWrite().stream(), Stream.ofNullable(request.getOutputDir()))
                .distinct()
                .toList();
    }

    private static void create(Path folder, Caller owner) throws IOException {
        Path parent = folder.getParent();
        if (parent == null || Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        create(parent, owner);
        Files.createDirectory(folder);
        if (Caller.process().uid() != owner.uid()) {
            Files.setAttribute(folder, "unix:uid", (int) owner.uid(), LinkOption.NOFOLLOW_LINKS);
            Files.setAttribute(folder, "unix:gid", (int) owner.gid(), LinkOption.NOFOLLOW_LINKS);
        }
    }

    private static List<String> resolve(Path here, List<String> spellings) {
        return spellings.stream().map(spelling -> resolve(here, spelling)).toList();
    }

    /** An empty spelling, as from an unset variable, stays empty for admission to refuse: it is not "here". */
    private static String resolve(Path here, String spelling) {
        return spelling.isEmpty() ? spelling : real(here.resolve(spelling)).toString();
    }

    /** Follows links as far as the path exists. */
    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : real(parent).resolve(path.getFileName()).normalize();
        }
    }
}
