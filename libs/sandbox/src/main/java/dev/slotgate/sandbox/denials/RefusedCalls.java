package dev.slotgate.sandbox.denials;

import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.schemas.Code;

/** Says why a system call is never allowed, and how to do without it. */
final class RefusedCalls {
    private RefusedCalls() {}

    static Cause of(Target.SystemCall call, String program, boolean personal) {
        String untraced = personal ? "add --trace off" : "launch with trace: off";
        return switch (call.reason()) {
            case SANDBOXING ->
                denied(
                        call,
                        "a step can make no mount or namespace, so no sandbox or container works inside it",
                        withoutSandbox(program));
            case DEBUGGING ->
                denied(
                        call,
                        "Slotgate traces the step, so no debugger, strace or sanitizer can",
                        untraced + "; or, to keep denials under AddressSanitizer, set ASAN_OPTIONS=detect_leaks=0");
            case SHARED_KERNEL ->
                denied(
                        call,
                        "that part of the kernel is closed to every step",
                        "turn off the feature that uses it, or run that part outside Slotgate");
            case PROGRAM_OF_32_BITS ->
                denied(
                        call,
                        program + " is a 32-bit program, which the sandbox kills with signal 31",
                        "use a 64-bit build of it");
        };
    }

    private static String withoutSandbox(String program) {
        if (program.contains("chrom") || program.contains("electron")) {
            return "start the browser with --no-sandbox; the step is confined already";
        }
        if (program.contains("codex")) {
            return "start Codex with --sandbox danger-full-access; the step is confined already";
        }
        return "run the command without its own sandbox, since the step is confined already: Chromium takes --no-sandbox, and"
                + " Codex --sandbox danger-full-access. In place of a mount, grant the folder";
    }

    private static Cause denied(Target.SystemCall call, String why, String fix) {
        return new Cause.Denied(Code.SYSCALL_REFUSED, call.name(), null, why, () -> Advice.of(fix), null);
    }
}
