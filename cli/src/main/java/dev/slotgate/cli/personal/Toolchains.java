package dev.slotgate.cli.personal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what the programs on the caller's PATH need in order to run. Of a program's installation it takes only the parts
 * that are known to hold code, since tools keep tokens beside them, as in {@code ~/.cargo/credentials.toml}.
 */
final class Toolchains {
    private static final int MOST_LINKS = 40;
    private static final int SHEBANG_BYTES = 256;
    private static final Pattern SHEBANG = Pattern.compile("#! *(/\\S+)");
    private static final Set<String> PROGRAM_FOLDERS = Set.of("bin", "sbin", "shims", "condabin");

    /** Of a prefix, a virtual environment, a JDK, Maven, Homebrew, and the version managers. */
    private static final List<String> CODE = List.of(
            "bin",
            "sbin",
            "lib",
            "lib64",
            "libexec",
            "include",
            "share",
            "ssl",
            "pyvenv.cfg",
            "conda-meta",
            "jmods",
            "release",
            "boot",
            "conf/logging",
            "Cellar",
            "opt",
            "shims",
            "versions",
            "version",
            "plugins",
            "completions",
            "pyenv.d",
            "rbenv.d",
            "installs",
            "tools");

    /** Parts that are code only in the installation that has the file named first. */
    private static final Map<String, List<String>> CODE_OF = Map.of(
            "release", List.of("conf"),
            "go.env", List.of("go.env", "VERSION", "pkg", "src"));

    /** They say where a toolchain is, or which version to use. */
    private static final List<String> VARIABLES = List.of(
            "PATH",
            "JAVA_HOME",
            "VIRTUAL_ENV",
            "CONDA_PREFIX",
            "GOROOT",
            "PYENV_ROOT",
            "PYENV_VERSION",
            "RBENV_ROOT",
            "RBENV_VERSION",
            "NVM_DIR",
            "VOLTA_HOME",
            "ASDF_DIR",
            "ASDF_DATA_DIR",
            "RUSTUP_HOME",
            "RUSTUP_TOOLCHAIN",
            "PYTHONUSERBASE");

    private static final List<String> VERSION_FILES = List.of(
            ".python-version",
            ".ruby-version",
            ".node-version",
            ".nvmrc",
            ".tool-versions",
            "rust-toolchain",
            "rust-toolchain.toml");

    private final Path home;
    private final Set<Path> searched = new HashSet<>();
    private final Set<Path> readable = new TreeSet<>();
    private final Set<Path> privateFiles = new TreeSet<>();
    private final Map<String, String> variables = new HashMap<>();

    Toolchains(Map<String, String> environment, Path home, Path cwd) {
        this.home = PersonalGrants.real(home);
        VARIABLES.stream().filter(environment::containsKey).forEach(name -> variables.put(name, environment.get(name)));
        for (String folder : environment.getOrDefault("PATH", "").split(":", -1)) {
            if (folder.startsWith("/")) {
                addPrograms(Path.of(folder).normalize());
            }
        }
        if (!readable.isEmpty()) {
            addWhatIsFoundThroughHome();
            for (Path folder = cwd; folder != null; folder = folder.getParent()) {
                VERSION_FILES.stream().map(folder::resolve).forEach(this::add);
            }
        }
    }

    /** None lies in another. */
    List<Path> readable() {
        return readable.stream()
                .filter(path -> readable.stream().noneMatch(other -> !other.equals(path) && path.startsWith(other)))
                .toList();
    }

    /** What lies among the programs, is none, and is kept from other users. */
    Set<Path> privateFiles() {
        return privateFiles;
    }

    Map<String, String> variables() {
        return variables;
    }

    /** The step's HOME is another folder, so these tools are told where the caller's is. */
    private void addWhatIsFoundThroughHome() {
        if (readable.contains(home.resolve(".local/lib"))) {
            variables.putIfAbsent("PYTHONUSERBASE", home.resolve(".local").toString());
        }
        Path rustup = Path.of(
                variables.getOrDefault("RUSTUP_HOME", home.resolve(".rustup").toString()));
        if (searched.stream().anyMatch(folder -> Files.exists(folder.resolve("rustup")))) {
            variables.put("RUSTUP_HOME", rustup.toString());
            // It makes the last three if it cannot see them, and fails if it cannot.
            Stream.of("toolchains", "settings.toml", "update-hashes", "downloads", "tmp")
                    .map(rustup::resolve)
                    .forEach(this::add);
        }
    }

    private void addPrograms(Path folder) {
        boolean system = isSystems(folder);
        if ((system && !folder.startsWith("/usr/local"))
                || holdsHome(folder)
                || !Files.isDirectory(folder)
                || !searched.add(folder)) {
            return;
        }
        if (!system) {
            add(folder);
            addInstallation(folder);
            addPrograms(PersonalGrants.real(folder));
        }
        try (Stream<Path> entries = Files.list(folder)) {
            entries.forEach(entry -> addProgram(entry, system));
        } catch (IOException | UncheckedIOException e) {
            // The step cannot look there either.
        }
    }

    private void addInstallation(Path programs) {
        Path prefix = programs.getParent();
        String name = String.valueOf(programs.getFileName());
        if (prefix == null || holdsHome(prefix)) {
            return;
        }
        if (name.equals(".bin") && prefix.endsWith("node_modules")) {
            add(prefix);
        } else if (prefix.endsWith(".local")) {
            // Its share folder is where applications keep their data.
            add(prefix.resolve("lib"));
        } else if (PROGRAM_FOLDERS.contains(name)) {
            CODE.stream().map(prefix::resolve).forEach(this::add);
            CODE_OF.forEach((mark, parts) -> {
                if (Files.isRegularFile(prefix.resolve(mark))) {
                    parts.stream().map(prefix::resolve).forEach(this::add);
                }
            });
        }
    }

    private void addProgram(Path entry, boolean system) {
        try {
            Path file = entry;
            for (int i = 0; i < MOST_LINKS && Files.isSymbolicLink(file); i++) {
                file = PersonalGrants.real(file.resolveSibling("."))
                        .resolve(Files.readSymbolicLink(file))
                        .normalize();
                addNamedProgram(file);
            }
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                interpreterOf(file).ifPresent(this::addNamedProgram);
            } else if (!system && file.equals(entry) && Files.isRegularFile(file) && isPrivate(file)) {
                privateFiles.add(file);
            }
        } catch (IOException | InvalidPathException e) {
            // Then it does not run outside either.
        }
    }

    /** One that a link or a script names. The folder of a lone script may be somebody's project. */
    private void addNamedProgram(Path file) {
        Path folder = file.getParent();
        if (folder != null && PROGRAM_FOLDERS.contains(String.valueOf(folder.getFileName()))) {
            addPrograms(folder);
        } else if (Files.isRegularFile(file) && Files.isExecutable(file)) {
            add(file);
        }
    }

    private static Optional<Path> interpreterOf(Path script) throws IOException {
        try (InputStream in = Files.newInputStream(script)) {
            Matcher shebang = SHEBANG.matcher(new String(in.readNBytes(SHEBANG_BYTES), UTF_8));
            return shebang.lookingAt() ? Optional.of(Path.of(shebang.group(1))) : Optional.empty();
        }
    }

    private static boolean isPrivate(Path file) throws IOException {
        return String.valueOf(file.getFileName()).startsWith(".")
                || !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ);
    }

    private void add(Path path) {
        if (Files.exists(path) && !isSystems(path) && !holdsHome(path)) {
            readable.add(path);
        }
    }

    private boolean holdsHome(Path folder) {
        return home.startsWith(PersonalGrants.real(folder));
    }

    private static boolean isSystems(Path path) {
        return View.isSystemPath(AbsolutePath.of(path.toString()));
    }
}
