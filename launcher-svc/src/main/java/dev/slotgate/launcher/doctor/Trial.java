package dev.slotgate.launcher.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.launcher.sandbox.Exit;
import dev.slotgate.launcher.sandbox.RunningStep;
import dev.slotgate.launcher.sandbox.Sandbox;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.StepLimits;
import dev.slotgate.launcher.sandbox.View;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs {@code id -u} in the real sandbox. */
record Trial(Sandbox sandbox) {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final StepLimits LIMITS = new StepLimits(2048, 0, 0, 1 << 20);

    /** Returns the ended step, and only if the command said that it ran as the account. */
    RunningStep run(UnixAccount account, View view, TraceMode trace) throws RefusedException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Step step = new Step(
                account,
                List.of("id", "-u"),
                Map.of("PATH", "/usr/bin:/bin"),
                Step.PRIVATE_HOME,
                new byte[0],
                false,
                LIMITS,
                view,
                trace);
        RunningStep running = sandbox.start(step, (stream, bytes) -> output.writeBytes(bytes));
        Optional<Exit> exit = running.await(PATIENCE);
        String said = output.toString(UTF_8).strip();
        if (exit.equals(Optional.of(new Exit.Exited(0))) && said.equals(Long.toString(account.uid()))) {
            return running;
        }
        running.kill();
        throw Refusal.of(
                        Code.SANDBOX_UNAVAILABLE,
                        "id -u printed \"%s\" as uid %d, and %s"
                                .formatted(
                                        said,
                                        account.uid(),
                                        exit.map(end -> "ended as " + end).orElse("did not end")),
                        "check that every account can run /usr/bin/id, and that the host is not overloaded")
                .exception();
    }
}
