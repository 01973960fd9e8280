package dev.slotgate.sandbox;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.outputs.Collected;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges a step that ran. Where several things went wrong, the result names the earliest cause. */
record Outcome(
        ApprovedLaunch launch,
        Exit exit,
        Optional<StopSwitch.Reason> stopped,
        Optional<String> breach,
        List<Refusal> limitsReached,
        List<Notice> notices,
        DenialLog denials,
        Collected outputs) {
    private static final Set<String> SKIPPED_GRANT =
            Set.of(NoticeCode.GRANT_MISSING.name(), NoticeCode.GRANT_UNREACHABLE.name());

    private record Verdict(Status status, Code code, String message) {
        static Verdict failed(Code code, String message) {
            return new Verdict(Status.FAILED, code, message);
        }
    }

    Result.Builder result() {
        Result.Builder result = launch.subject()
                .result(Status.SUCCEEDED)
                .setOutputs(outputs.files())
                .setDenials(denials.denials())
                .setDenialsDropped(denials.dropped())
                .setTrace(LaunchSettings.of(launch.request()).trace().word());
        if (exit instanceof Exit.Exited exited) {
            result.setExitCode(exited.code());
        } else if (exit instanceof Exit.Signalled signalled) {
            result.setSignal(signalled.signal()).setExitCode(Exit.SIGNALLED + signalled.signal());
        }
        stopped.map(this::stoppedEarly)
                .or(this::lost)
                .or(() -> breach.map(cause -> Verdict.failed(Code.BLOCK_UNENFORCEABLE, cause)))
                .or(this::outOfMemory)
                .or(this::cutShort)
                .or(this::denied)
                .or(this::badExit)
                .or(this::badOutput)
                .ifPresent(verdict -> result.setStatus(verdict.status())
                        .setCode(verdict.code().name())
                        .setMessage(verdict.message()));
        return result;
    }

    private Verdict stoppedEarly(StopSwitch.Reason reason) {
        return switch (reason) {
            case TIMEOUT -> {
                long seconds = LaunchSettings.of(launch.request())
                        .timeout()
                        .orElseThrow()
                        .toSeconds();
                yield new Verdict(Status.TIMED_OUT, Code.TIMED_OUT, "the command ran past its " + seconds + " s");
            }
            case CANCEL -> new Verdict(Status.CANCELLED, Code.CANCELLED, "the launch was cancelled");
            case SCOPE_CLOSED ->
                new Verdict(Status.CANCELLED, Code.CANCELLED, "its browser scope was closed, or expired");
            case SHUTDOWN ->
                new Verdict(Status.INTERRUPTED, Code.INTERRUPTED, "the launcher stopped; this is not run again");
        };
    }

    private Optional<Verdict> lost() {
        return exit instanceof Exit.Lost lost
                ? Optional.of(
                        new Verdict(Status.INTERRUPTED, Code.INTERRUPTED, "the sandbox was lost: " + lost.cause()))
                : Optional.empty();
    }

    private Optional<Verdict> outOfMemory() {
        return limitsReached.stream()
                .filter(limit -> limit.code() == Code.OUT_OF_MEMORY)
                .findFirst()
                .map(limit -> Verdict.failed(limit.code(), limit.message()));
    }

    private Optional<Verdict> cutShort() {
        return Optional.of(new Verdict(Status.CANCELLED, Code.CANCELLED, Session.ENDED))
                .filter(unused -> exit instanceof Exit.CutShort);
    }

    private Optional<Verdict> denied() {
        if (!launch.request().getFailOnDenial()) {
            return Optional.empty();
        }
        Stream<String> missingGrants = notices.stream()
                .filter(notice -> SKIPPED_GRANT.contains(notice.getCode()))
                .map(Notice::getMessage);
        return Stream.concat(
                        missingGrants,
                        denials.denials().stream()
                                .filter(denial -> !denial.getExpected()
                                        && !denial.getCode().equals(Code.LIMIT_REACHED.name()))
                                .map(Denial::getMessage))
                .findFirst()
                .or(() -> Optional.of(denials.dropped() + " denied calls went unrecorded")
                        .filter(unused -> denials.droppedUnexpected()))
                .map(cause -> Verdict.failed(Code.DENIED_AT_RUNTIME, "failOnDenial is set, and " + cause));
    }

    private Optional<Verdict> badExit() {
        if (exit instanceof Exit.Signalled signalled) {
            return Optional.of(nonzero("was ended by signal " + signalled.signal()));
        }
        return exit instanceof Exit.Exited exited && exited.code() != 0
                ? Optional.of(nonzero("exited with " + exited.code()))
                : Optional.empty();
    }

    private Verdict nonzero(String how) {
        String limit = limitsReached.stream()
                .map(Refusal::message)
                .reduce((one, other) -> one + ", and " + other)
                .or(() -> new LimitReports(launch).suspicion(exit))
                .map(cause -> ": " + cause)
                .orElse("");
        return Verdict.failed(Code.EXIT_NONZERO, "the command " + how + limit);
    }

    private Optional<Verdict> badOutput() {
        return outputs.failure().map(fault -> Verdict.failed(fault.code(), fault.message() + "; " + fault.fix()));
    }
}
