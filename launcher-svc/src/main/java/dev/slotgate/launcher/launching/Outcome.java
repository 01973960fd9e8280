package dev.slotgate.launcher.launching;

import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.outputs.Collected;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.TraceMode;
import java.util.Optional;

/** Judges a step that ran. Where several things went wrong, the result names the earliest cause. */
final class Outcome {
    private static final int SIGNALLED = 128;

    private Outcome() {}

    static Result.Builder of(
            Job job, Exit exit, Optional<StopSwitch.Reason> stopped, Collected outputs) {
        Result.Builder result =
                job.subject().result(Status.SUCCEEDED).setOutputs(outputs.files()).setTrace(TraceMode.OFF.word());
        if (exit instanceof Exit.Exited exited) {
            result.setExitCode(exited.code());
        } else if (exit instanceof Exit.Signalled signalled) {
            result.setSignal(signalled.signal()).setExitCode(SIGNALLED + signalled.signal());
        }
        if (stopped.isPresent()) {
            return stoppedEarly(job, result, stopped.get());
        }
        if (exit instanceof Exit.Lost lost) {
            return ended(result, Status.INTERRUPTED, Code.INTERRUPTED, "the sandbox was lost: " + lost.cause());
        }
        if (exit instanceof Exit.Signalled signalled) {
            return failed(result, Code.EXIT_NONZERO, "the command was ended by signal " + signalled.signal());
        }
        if (exit instanceof Exit.Exited exited && exited.code() != 0) {
            return failed(result, Code.EXIT_NONZERO, "the command exited with " + exited.code());
        }
        Optional<Refusal> badOutput = outputs.failure();
        if (badOutput.isPresent()) {
            Refusal fault = badOutput.get();
            return failed(result, fault.code(), fault.message() + "; " + fault.fix());
        }
        return result;
    }

    private static Result.Builder stoppedEarly(Job job, Result.Builder result, StopSwitch.Reason reason) {
        return switch (reason) {
            case TIMEOUT -> {
                long seconds =
                        LaunchSettings.of(job.request()).timeout().orElseThrow().toSeconds();
                yield ended(result, Status.TIMED_OUT, Code.TIMED_OUT, "the command ran past its " + seconds + " s");
            }
            case CANCEL -> ended(result, Status.CANCELLED, Code.CANCELLED, "the launch was cancelled");
            case SHUTDOWN ->
                ended(result, Status.INTERRUPTED, Code.INTERRUPTED, "the launcher stopped; this is not run again");
        };
    }

    private static Result.Builder failed(Result.Builder result, Code code, String message) {
        return ended(result, Status.FAILED, code, message);
    }

    private static Result.Builder ended(Result.Builder result, Status status, Code code, String message) {
        return result.setStatus(status).setCode(code.name()).setMessage(message);
    }
}
