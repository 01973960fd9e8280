package dev.slotgate.launcher.sandbox;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts steps under every layer of confinement, or not at all. Safe for concurrent use. */
public final class Sandbox implements AutoCloseable {
    private static final String HELPER_NAME = "slotgate-sandbox";
    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(30);
    private static final long NOBODY = 65534;

    private final HelperSource helpers;

    public Sandbox(Path helper) {
        this(List.of(helper.toAbsolutePath().toString()));
    }

    Sandbox(List<String> helperCommand) {
        this(SpawnedHelper.source(List.copyOf(helperCommand)));
    }

    Sandbox(HelperSource helpers) {
        this.helpers = helpers;
    }

    /**
     * Unpacks the helper into a folder that no step can write, and returns a sandbox that uses it. Steps that are
     * running keep the helper that they started with.
     */
    public static Sandbox install(Path folder) throws IOException {
        return new Sandbox(unpack(folder));
    }

    /** As {@link #install}, for many steps: a helper stays until this is closed, and forks one for each. */
    public static Sandbox resident(Path folder) throws IOException {
        Path absolute = folder.toAbsolutePath();
        return new Sandbox(new ResidentHelper(unpack(absolute), absolute.resolve("helper")));
    }

    static Path unpack(Path folder) throws IOException {
        try (InputStream packed = Sandbox.class.getResourceAsStream(HELPER_NAME)) {
            if (packed == null) {
                throw new FileNotFoundException("this build lacks " + HELPER_NAME + "; build again with a C compiler");
            }
            Path fresh = Files.createTempFile(Files.createDirectories(folder), HELPER_NAME, ".new");
            try {
                Files.write(fresh, packed.readAllBytes());
                Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rwx------"));
                return Files.move(fresh, folder.resolve(HELPER_NAME), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(fresh);
            }
        }
    }

    /** Runs a trivial command under every layer. Empty if that worked. */
    public Optional<Refusal> probe() {
        try {
            RunningStep step = new Start(helpers, probeStep(), null, null).run((stream, bytes) -> {});
            Optional<Exit> exit = step.await(PROBE_PATIENCE);
            if (exit.equals(Optional.of(new Exit.Exited(0)))) {
                return Optional.empty();
            }
            step.terminate();
            return Optional.of(unavailable(
                    "the command true did not succeed in the sandbox: "
                            + exit.map(Exit::toString).orElse("it did not end"),
                    "check that /usr/bin/true or /bin/true runs, and that the host is not overloaded"));
        } catch (RefusedException e) {
            return Optional.of(e.refusal());
        } catch (IOException e) {
            return Optional.of(unavailable("cannot read the launcher's own account: " + e, "mount /proc"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of(unavailable("the sandbox's self-test was interrupted", "try again"));
        }
    }

    /**
     * Returns once the step is confined. A command that cannot be found then exits with 127, and one that cannot be
     * executed with 126.
     *
     * @throws RefusedException if any stage failed, in which case the command never started
     */
    public RunningStep start(Step step, StepListener listener) throws RefusedException {
        return start(step, null, listener);
    }

    /**
     * With a keyboard, the step's standard streams are one controlling pseudo-terminal. Its input is then what the
     * keyboard types, in place of the step's {@code stdin}, and all its output is {@link Stream#STDOUT}.
     */
    public RunningStep start(Step step, @Nullable Keyboard keyboard, StepListener listener) throws RefusedException {
        if (step.command().isEmpty()) {
            throw invalidCommand();
        }
        requireExecutable(step);
        Start start = new Start(helpers, step, null, keyboard);
        RunningStep running = start.run(listener);
        start.expectAnother();
        return running;
    }

    /**
     * Asks the kernel whether the step could read or write a path. In place of the command, which may be empty, the
     * confined and traced process makes one call that changes nothing and never blocks. It exits with 0 if that was
     * allowed, and else with the errno, and the listener hears of it as of the real call.
     */
    public RunningStep ask(Step step, AbsolutePath path, Access access, StepListener listener) throws RefusedException {
        requireExecutable(step);
        return new Start(helpers, step, new Question(path, access), null).run(listener);
    }

    private static void requireExecutable(Step step) throws RefusedException {
        if (step.command().stream().anyMatch(word -> word.contains("\0"))) {
            throw invalidCommand();
        }
        for (Map.Entry<String, String> variable : step.env().entrySet()) {
            String name = variable.getKey();
            if (name.isEmpty() || name.contains("=") || (name + variable.getValue()).contains("\0")) {
                throw Refusal.of(
                                Code.INVALID_REQUEST,
                                "the environment cannot hold the variable \"" + name + "\"",
                                "give it a name without = or NUL, and a value without NUL")
                        .exception();
            }
        }
    }

    private static RefusedException invalidCommand() {
        return Refusal.of(Code.INVALID_REQUEST, "the command is empty or holds a NUL", "correct the command")
                .exception();
    }

    /** Root probes as another account, since that is what its steps need. */
    private static Step probeStep() throws IOException {
        Path self = Path.of("/proc/self");
        long uid = Integer.toUnsignedLong((Integer) Files.getAttribute(self, "unix:uid"));
        long gid = Integer.toUnsignedLong((Integer) Files.getAttribute(self, "unix:gid"));
        return new Step(
                new UnixAccount("probe", uid == 0 ? NOBODY : uid, uid == 0 ? NOBODY : gid, List.of()),
                List.of("true"),
                Map.of("PATH", "/usr/bin:/bin"),
                Step.PRIVATE_HOME,
                new byte[0],
                false,
                StepLimits.NONE,
                View.EMPTY,
                TraceMode.FULL);
    }

    /** Says that nothing urgent is under way. Without this, the next step is prepared for a moment after the last. */
    public void workAhead() {
        helpers.workAhead();
    }

    /** Steps that are running go on. */
    @Override
    public void close() {
        helpers.close();
    }

    static Refusal unavailable(String message, String fix) {
        return Refusal.of(Code.SANDBOX_UNAVAILABLE, message, fix);
    }
}
