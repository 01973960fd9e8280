package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs {@code id -u} under every layer of the real sandbox. */
public record SelfTest(Sandbox sandbox) {
    private static final Duration LONGEST = Duration.ofSeconds(30);
    private static final long NOBODY = 65534;

    /** Empty if the host can confine a step. Root tries another account, since that is what its steps need. */
    public Optional<Refusal> fault() {
        UnixAccount self = Credentials.process();
        boolean root = self.uid() == 0;
        try {
            run(
                    new UnixAccount("probe", root ? NOBODY : self.uid(), root ? NOBODY : self.gid(), List.of()),
                    View.EMPTY,
                    TraceMode.FULL);
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.of(e.refusal());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of(Sandbox.unavailable("the sandbox's self-test was interrupted", "try again"));
        }
    }

    /** Returns the ended step, and only if the command said that it ran as the account. */
    public RunningStep run(UnixAccount account, View view, TraceMode trace)
            throws RefusedException, InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Step step = new Step(
                account,
                List.of("id", "-u"),
                Map.of("PATH", "/usr/bin:/bin"),
                Step.PRIVATE_HOME,
                new byte[0],
                false,
                StepLimits.USUAL,
                view,
                trace);
        RunningStep running = sandbox.start(step, (stream, bytes) -> output.writeBytes(bytes));
        Optional<Exit> exit = running.await(LONGEST);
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
