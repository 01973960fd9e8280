package dev.slotgate.sandbox;

import dev.slotgate.events.Limits;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.sandbox.helper.RunningStep;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.NoticeCode;
import java.util.List;
import java.util.Optional;

/** What a result says about the limits that its request set. */
final class LimitReports {
    private static final int SIGKILL = 9;
    private static final int SIGXCPU = 24;
    private static final int SIGXFSZ = 25;

    private LimitReports() {}

    /** The limit that the kernel enforces with this signal, if the request set it. */
    static Optional<String> behind(int signal, Request request) {
        Optional<Limits> limits = Optional.ofNullable(request.getLimits());
        return switch (signal) {
            case SIGXFSZ ->
                limits.map(Limits::getFileBytes).map(bytes -> "a file reached limits.fileBytes (" + bytes + ")");
            case SIGXCPU ->
                limits.map(Limits::getCpuSeconds)
                        .map(seconds -> "a process used up limits.cpuSeconds (" + seconds + ")");
            case SIGKILL ->
                limits.map(Limits::getCpuSeconds)
                        .map(seconds -> "one possible cause is a process that ignored SIGXCPU at limits.cpuSeconds ("
                                + seconds + ")");
            default -> Optional.empty();
        };
    }

    static List<Notice> notices(Request request, Step step, RunningStep running) {
        Limits limits = request.getLimits();
        if (running.isCountedAlone() || limits == null || limits.getProcesses() == null) {
            return List.of();
        }
        return List.of(
                NoticeCode.PROCESS_LIMIT_INEXACT.notice(
                        step.account().uid() == 0
                                ? "the kernel does not apply limits.processes to uid 0; run the step as another account"
                                : "limits.processes counts every process of "
                                        + step.account().name()
                                        + ", other steps' included, because this host lets the launcher make no user namespace"));
    }
}
