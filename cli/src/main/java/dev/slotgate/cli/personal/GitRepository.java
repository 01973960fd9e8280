package dev.slotgate.cli.personal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The repository that a folder is in.
 *
 * @param data its {@code .git}, and for a linked work tree the folders that that leads to
 */
record GitRepository(Path workTree, List<Path> data) {
    private static final Pattern SETTING = Pattern.compile("user\\.(name|email)\n([^\0\n]*)\0");

    /** A repository that holds all of HOME keeps dotfiles, and is no part of the project. */
    static Optional<GitRepository> holding(Path folder, Path home) throws IOException {
        for (Path top = folder; top != null && !home.startsWith(top); top = top.getParent()) {
            Path dotGit = top.resolve(".git");
            if (Files.isDirectory(dotGit, LinkOption.NOFOLLOW_LINKS)) {
                return Optional.of(new GitRepository(top, List.of(dotGit)));
            }
            if (Files.isRegularFile(dotGit, LinkOption.NOFOLLOW_LINKS)) {
                return Optional.of(new GitRepository(top, linked(dotGit)));
            }
        }
        return Optional.empty();
    }

    /**
     * An earlier step may have written {@code .git}, to name a repository that it was not granted. So the folder that it
     * names must name it back, as that of a work tree or a submodule does.
     */
    private static List<Path> linked(Path dotGit) throws IOException {
        Path own = follow(dotGit, dotGit.resolveSibling("."), "gitdir: ");
        Path back = own.resolve("gitdir");
        if (Files.isRegularFile(back)
                && follow(back, own, "").equals(dotGit)
                && own.resolveSibling(".").normalize().endsWith("worktrees")) {
            return List.of(dotGit, PersonalGrants.real(own.resolve("../..")));
        }
        for (Path above = dotGit.getParent(); above != null; above = above.getParent()) {
            if (own.startsWith(above.resolve(".git/modules"))) {
                return List.of(dotGit, own);
            }
        }
        return List.of(dotGit);
    }

    private static Path follow(Path file, Path from, String prefix) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String line =
                    new String(in.readNBytes(4096), UTF_8).lines().findFirst().orElse("");
            return PersonalGrants.real(from.resolve(line.replace(prefix, "").replace("\0", "")));
        }
    }

    /** The caller's name and address, as lines of a configuration. The rest of theirs may hold credentials. */
    static String identity(Path folder, Path home) {
        ProcessBuilder git = new ProcessBuilder(
                        "/usr/bin/git", "config", "--null", "--get-regexp", "^user\\.(name|email)$")
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        git.environment().put("HOME", home.toString());
        try (InputStream settings = git.start().getInputStream()) {
            return SETTING.matcher(new String(settings.readAllBytes(), UTF_8))
                    .results()
                    .map(found -> "[user]\n%s = \"%s\"\n"
                            .formatted(
                                    found.group(1),
                                    found.group(2).replace("\\", "\\\\").replace("\"", "\\\"")))
                    .collect(Collectors.joining());
        } catch (IOException noGit) {
            return "";
        }
    }
}
