package dev.slotgate.sandbox;

import dev.slotgate.events.Notice;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.step.Consumption;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Words what a step has run into. */
record LimitReports(ApprovedLaunch launch) {
    private static final int SIGXCPU = 24;
    private static final int SIGXFSZ = 25;
    private static final int SIGSYS = 31;

    /** The limits that may be why a step has failed, the likeliest first. None for a step that succeeded. */
    List<Refusal> behind(Exit exit, Consumption used) {
        List<Refusal> causes = new ArrayList<>();
        used.memoryKill().ifPresent(kill -> causes.add(outOfMemory(kill, used)));
        if (!exit.isFailure()) {
            return causes;
        }
        if (used.reached().contains(Limit.FILE_BYTES) || exit.isBySignal(SIGXFSZ)) {
            reached(Limit.FILE_BYTES, "a file reached").ifPresent(causes::add);
        }
        if (used.reached().contains(Limit.CPU_SECONDS) || exit.isBySignal(SIGXCPU)) {
            reached(Limit.CPU_SECONDS, "a process used up").ifPresent(causes::add);
        }
        if (used.reached().contains(Limit.PROCESSES)) {
            reached(Limit.PROCESSES, "a new process or thread was refused at").ifPresent(causes::add);
        }
        used.filledFolder()
                .flatMap(folder -> reached(Limit.TMP_BYTES, folder + " filled up at"))
                .ifPresent(causes::add);
        return causes;
    }

    /** For a step that was killed with no cause on record. */
    Optional<String> suspicion(Exit exit) {
        if (exit.isBySignal(SIGSYS)) {
            return Optional.of(
                    "the sandbox ends a 32-bit program, and any that makes a 32-bit system call, with that signal");
        }
        return value(Limit.CPU_SECONDS)
                .filter(seconds -> exit.isBySignal(Exit.SIGKILL))
                .map(seconds -> "one possible cause is a process that ignored SIGXCPU at %s (%s)"
                        .formatted(Limit.CPU_SECONDS, Limit.spell(seconds)));
    }

    List<Notice> notices(RunningStep running) {
        if (running.isCountedAlone() || launch.limits().getProcesses() == null) {
            return List.of();
        }
        return List.of(NoticeCode.PROCESS_LIMIT_INEXACT.notice(Limit.PROCESSES + " counts every process of "
                + launch.approved().getAccount().getName()
                + ", other steps' included, because this host gives the launcher neither cgroups nor user namespaces"));
    }

    private Refusal outOfMemory(Consumption.MemoryKill kill, Consumption used) {
        String peak = Text.size(used.usage().getPeakMemoryBytes());
        Long cap = launch.limits().getMemoryBytes();
        if (cap != null && kill == Consumption.MemoryKill.AT_ITS_CAP) {
            return Refusal.of(
                    Code.OUT_OF_MEMORY,
                    "the step was killed at %s (%d, or %s): its processes and private /tmp together peaked at %s"
                            .formatted(Limit.MEMORY_BYTES, cap, Text.size(cap), peak),
                    raise(Limit.MEMORY_BYTES, cap));
        }
        return Refusal.of(
                Code.OUT_OF_MEMORY,
                "the step was killed at a peak of " + peak + ", because the host had no more memory for it",
                cap == null
                        ? "set " + Limit.MEMORY_BYTES + ", so that the host sets that much aside for the step"
                        : "find what else takes the host's memory, and raise SLOTGATE_LAUNCHER_RESERVED_MEMORY_BYTES by that");
    }

    private Optional<Refusal> reached(Limit limit, String what) {
        return value(limit)
                .map(value -> Refusal.of(
                        Code.LIMIT_REACHED,
                        "%s %s (%s)".formatted(what, limit, Limit.spell(value)),
                        raise(limit, value)));
    }

    private String raise(Limit limit, double value) {
        if (launch.policy().isPersonal()) {
            return "raise --" + limit.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
        return launch.policy()
                .limits()
                .max(limit)
                .map(most -> most > value
                        ? "raise %s, up to the policy's %s".formatted(limit, Limit.spell(most))
                        : "raise limits.max.%s in the policy, and then %s".formatted(limit.member(), limit))
                .orElse("raise " + limit);
    }

    private Optional<Double> value(Limit limit) {
        return limit.in(launch.limits()).or(limit::usual);
    }
}
