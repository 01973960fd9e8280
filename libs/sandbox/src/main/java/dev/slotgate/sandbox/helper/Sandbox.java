package dev.slotgate.sandbox.helper;

import dev.slotgate.sandbox.limits.StepCgroup;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.sandbox.step.AccessProbe;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepListener;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts steps under every layer of confinement, or not at all. Safe for concurrent use. */
public final class Sandbox implements AutoCloseable {
    private final ResidentHelper resident;
    private final StepCgroups cgroups;

    Sandbox(List<String> helperCommand, Path socketFolder, StepCgroups cgroups) throws IOException {
        this.cgroups = cgroups;
        resident = new ResidentHelper(helperCommand, socketFolder, cgroups.folder());
    }

    /** Unpacks the helper into a folder that no step can write. */
    public static Sandbox in(Path folder, StepCgroups cgroups) throws IOException {
        Path absolute = folder.toAbsolutePath();
        return new Sandbox(List.of(ResidentHelper.unpack(absolute).toString()), absolute.resolve("helper"), cgroups);
    }

    public StepCgroups cgroups() {
        return cgroups;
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

    /** With an input, that takes the place of the step's {@code stdin}. On a terminal all output is stdout. */
    public RunningStep start(Step step, @Nullable StepInput input, StepListener listener) throws RefusedException {
        if (step.command().isEmpty()) {
            throw invalidCommand();
        }
        requireExecutable(step);
        return new StepStart(resident, step, cgroupFor(step), null, input).run(listener);
    }

    /**
     * Asks the kernel whether the step could read or write a path. In place of the command, which may be empty, the
     * confined and traced process makes one call that changes nothing and never blocks. It exits with 0 if that was
     * allowed, and else with the errno, and the listener hears of it as of the real call.
     */
    public RunningStep ask(Step step, AbsolutePath path, Access access, StepListener listener) throws RefusedException {
        requireExecutable(step);
        return new StepStart(resident, step, cgroupFor(step), new AccessProbe(path, access), null).run(listener);
    }

    private Optional<StepCgroup> cgroupFor(Step step) throws RefusedException {
        try {
            return cgroups.create(step.limits());
        } catch (IOException e) {
            throw unavailable(
                            "cannot make the step's cgroup: " + e.getMessage(),
                            "restart the launcher, and leave the cgroups below its own to it")
                    .exception();
        }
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

    /** Steps that are running go on. */
    @Override
    public void close() {
        resident.close();
        if (!resident.hasStarted()) {
            cgroups.removeUnused();
        }
    }

    static Refusal unavailable(String message, String fix) {
        return Refusal.of(Code.SANDBOX_UNAVAILABLE, message, fix);
    }
}
