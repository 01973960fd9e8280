package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.limits.StepCgroups;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A temporary folder and the real helper. Steps run as a numeric slot under root, and otherwise as the caller. */
final class TestHost implements BeforeEachCallback, AfterEachCallback {
    static final Duration TIMEOUT = Duration.ofMinutes(Integer.getInteger("slotgate.slowdown", 1));
    static final UnixAccount SELF = self();
    static final boolean ROOT = SELF.uid() == 0;
    static final UnixAccount SLOT = new UnixAccount("slot08", 61708, 61708, List.of(61701L));
    static final UnixAccount ACCOUNT = ROOT ? SLOT : SELF;

    /** The tag of tests whose helper finds only the oldest Landlock that it accepts. */
    static final String LANDLOCK_ABI_2 = "landlock-abi-2";

    private static byte[] helperForAbi2;

    private final List<Path> temporary = new ArrayList<>();
    private final List<Sandbox> sandboxes = new ArrayList<>();
    private Sandbox usual;
    private Path base;
    private Path helper;

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        base = temporaryIn("/var/tmp");
        helper = ResidentHelper.unpack(temporaryIn("/var/tmp"));
        if (context.getTags().contains(LANDLOCK_ABI_2)) {
            Files.write(helper, helperForAbi2());
        }
    }

    /** The helper's own sources, linked so that Landlock answers them as ABI 2 does. Built once. */
    private byte[] helperForAbi2() throws Exception {
        if (helperForAbi2 == null) {
            Path built = temporaryIn("/var/tmp").resolve("helper");
            onHost("sh", "src/main/c/build.sh", built.toString(), "src/test/c/landlock-abi-2.c", "-Wl,--wrap=syscall");
            helperForAbi2 = Files.readAllBytes(built);
        }
        return helperForAbi2;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        sandboxes.forEach(Sandbox::close);
        Awaitility.await().until(() -> helpers().isEmpty());
        for (Path folder : temporary) {
            onHost("rm", "-rf", folder.toString());
        }
    }

    Path helper() {
        return helper;
    }

    /** The helpers of this test that are running. */
    List<ProcessHandle> helpers() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").equals(helper.toString()))
                .toList();
    }

    Path base() {
        return base;
    }

    Path temporaryIn(String parent) throws IOException {
        Path folder = Files.createTempDirectory(Path.of(parent), "sandbox").toRealPath();
        temporary.add(folder);
        return chmod(folder, "rwxrwxrwx");
    }

    /** Open to all, so that only the sandbox can be what denies access. */
    Path folder(String name) throws IOException {
        return folder(base.resolve(name));
    }

    Path folder(Path path) throws IOException {
        if (!Files.exists(path)) {
            folder(path.getParent());
            chmod(Files.createDirectory(path), "rwxrwxrwx");
        }
        return path;
    }

    Path file(String name, String text) throws IOException {
        return file(base.resolve(name), text);
    }

    Path file(Path path, String text) throws IOException {
        folder(path.getParent());
        return chmod(Files.writeString(path, text), "rw-rw-rw-");
    }

    TestStep sh(String script) {
        return command("sh", "-c", script);
    }

    TestStep command(String... command) {
        return new TestStep(sandbox(), List.of(command));
    }

    Sandbox sandbox() {
        if (usual == null) {
            usual = sandboxUnder();
        }
        return usual;
    }

    /** Another sandbox, whose helper is started by a program that gets its command line. */
    Sandbox sandboxUnder(String... wrapper) {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.add(helper.toString());
        try {
            Sandbox sandbox = new Sandbox(command, temporaryIn("/var/tmp").resolve("socket"), StepCgroups.NONE);
            sandboxes.add(sandbox);
            return sandbox;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The PID 1 of the one step that is running. One that is ending has no child. */
    ProcessHandle pidOne() {
        return helpers()
                .get(0)
                .children()
                .filter(fork -> fork.children().findAny().isPresent())
                .findFirst()
                .orElseThrow();
    }

    /** Compiles a program of src/test/c into a folder of its own. */
    Path compile(String name, String... flags) throws Exception {
        Path program = temporaryIn("/var/tmp").resolve(name);
        List<String> command = new ArrayList<>(List.of("cc", "-Wall", "-Wextra", "-Werror", "-o", program.toString()));
        command.add("src/test/c/" + name + ".c");
        command.addAll(List.of(flags));
        onHost(command.toArray(String[]::new));
        return chmod(program, "rwxr-xr-x");
    }

    static Path chmod(Path path, String mode) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    static void onHost(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private static UnixAccount self() {
        try {
            Path self = Path.of("/proc/self");
            int uid = (Integer) Files.getAttribute(self, "unix:uid");
            int gid = (Integer) Files.getAttribute(self, "unix:gid");
            return new UnixAccount("caller", uid, gid, List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
