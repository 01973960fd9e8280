package dev.slotgate.cli.run;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.PersonalUse;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.PathPattern;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A launch for a temporary instance. Its paths mean what they mean to the caller's shell, links included. */
record PersonalLaunch(Request request, Path here) {

    static PersonalLaunch of(Request flagged, Path here, @Nullable String searchPath) {
        boolean granted =
                !flagged.getRead().isEmpty() || !flagged.getWrite().isEmpty() || flagged.getOutputDir() != null;
        Map<String, String> env = new LinkedHashMap<>(flagged.getEnv());
        if (searchPath != null) {
            env.putIfAbsent("PATH", searchPath);
        }
        Request request = Request.newBuilder(flagged)
                .setCwd(resolve(here, flagged.getCwd() == null ? "." : flagged.getCwd()))
                .setRead(resolve(here, flagged.getRead()))
                .setWrite(resolve(here, granted ? flagged.getWrite() : List.of(".")))
                .setBlocked(resolve(here, flagged.getBlocked()))
                .setReadOnly(resolve(here, flagged.getReadOnly()))
                .setOutputDir(flagged.getOutputDir() == null ? null : resolve(here, flagged.getOutputDir()))
                .setEnv(env)
                .build();
        return new PersonalLaunch(request, here);
    }

    PersonalUse use(Caller caller, SlotgateHome home) {
        List<AbsolutePath> roots = Stream.of(
                        List.of(resolve(here, "."), request.getCwd()),
                        request.getRead(),
                        writable(),
                        plainParts(request.getBlocked()),
                        plainParts(request.getReadOnly()))
                .flatMap(List::stream)
                .filter(path -> !path.isEmpty())
                .distinct()
                .map(AbsolutePath::of)
                .toList();
        return new PersonalUse(caller, home.folder().toAbsolutePath(), roots);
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

    /** The instance changes nothing in the caller's folders, so a missing write grant is made here. */
    void createMissingFolders(Caller owner) {
        for (String grant : writable()) {
            try {
                create(Path.of(grant), owner);
            } catch (IOException e) {
                throw new Fault("cannot create the write grant " + grant, e);
            }
        }
    }

    void printGrants(ResultPrinter printer) {
        printer.line("slotgate: running as you on a temporary instance, with these grants");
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
    private static Path real(Path path) {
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
