package dev.slotgate.launcher.sandbox;

import dev.slotgate.schemas.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gets one step started. The first try leans on work that was done ahead: a recent look at the host, and a spare helper.
 * Either may be out of date, so if the helper fails, a second try does everything afresh.
 */
final class Start {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private enum Try {
        QUICK,
        AFRESH
    }

    private final HelperSource helpers;
    private final Step step;
    private final @Nullable Question question;
    private final @Nullable Keyboard keyboard;
    private @Nullable Blueprint served;

    Start(HelperSource helpers, Step step, @Nullable Question question, @Nullable Keyboard keyboard) {
        this.helpers = helpers;
        this.step = step;
        this.question = question;
        this.keyboard = keyboard;
    }

    RunningStep run(StepListener listener) throws RefusedException {
        Optional<RunningStep> running = attempt(Try.QUICK, listener);
        return running.isPresent()
                ? running.get()
                : attempt(Try.AFRESH, listener).orElseThrow();
    }

    /** If this step has started, has the next one's helper made, on the guess that the two will be alike. */
    void expectAnother() {
        if (served != null) {
            helpers.expect(served);
        }
    }

    /** Empty if the quick try has failed, and it is certain that nothing ran. */
    private Optional<RunningStep> attempt(Try kind, StepListener listener) throws RefusedException {
        Layout layout = layOut(kind);
        Blueprint blueprint = draw(layout);
        HelperProcess helper = helper(kind, blueprint);
        release(helper, listener);
        boolean nothingRan;
        RefusedException refused;
        try {
            Report first = helper.next();
            if (first instanceof Report.Started started) {
                served = blueprint;
                return Optional.of(RunningStep.relaying(helper, keyboard, started, layout.guards(), listener));
            }
            refused = refusal(first);
            nothingRan = true;
        } catch (IOException e) {
            // The helper says that it starts before it does, and what it has said is read before its end or a reset.
            nothingRan = e instanceof EOFException || e instanceof SocketException;
            refused = unavailable(helper.abandon(e), "check that the helper was built for this host and is not killed");
        }
        helper.close();
        if (kind == Try.QUICK && nothingRan) {
            return Optional.empty();
        }
        throw refused;
    }

    private static RefusedException refusal(Report first) throws IOException {
        if (first instanceof Report.Failed failed) {
            return failed.refusal().exception();
        }
        if (first instanceof Report.Ended ended) {
            return unavailable(
                    "the command's process ended before it started: " + ended.exit(),
                    "check that the host has memory to spare, and that nothing kills the helper's processes");
        }
        throw new IOException("unexpected report: " + first);
    }

    private Blueprint draw(Layout layout) {
        return new Blueprint(
                new Opening(step.hostNetwork(), layout.common()),
                HelperProtocol.plan(step, layout, GRACE, question, keyboard == null ? null : keyboard.size()));
    }

    /** The helper builds the sandbox while the listener has its say. */
    private void release(HelperProcess helper, StepListener listener) {
        try {
            byte[] run = HelperProtocol.run(step, keyboard != null);
            listener.aboutToStart();
            helper.send(run);
        } catch (RuntimeException | Error e) {
            helper.close();
            throw e;
        }
    }

    private HelperProcess helper(Try kind, Blueprint blueprint) throws RefusedException {
        Optional<HelperProcess> spare = kind == Try.QUICK ? helpers.spare(blueprint) : Optional.empty();
        return spare.isPresent() ? spare.get() : newHelper(blueprint);
    }

    private HelperProcess newHelper(Blueprint blueprint) throws RefusedException {
        try {
            HelperProcess helper = helpers.start(blueprint.opening());
            helper.send(blueprint.plan());
            return helper;
        } catch (IOException e) {
            throw unavailable(
                    "cannot start the sandbox helper: " + e.getMessage(),
                    "run slotgate doctor, and keep the state folder on a filesystem that is not mounted noexec");
        }
    }

    private Layout layOut(Try kind) throws RefusedException {
        try {
            return LayoutBuilder.of(step, kind == Try.QUICK ? HostSystem.recent() : HostSystem.now());
        } catch (IOException e) {
            throw unavailable("cannot inspect the host's paths: " + e, "let the launcher's account read that path");
        }
    }

    private static RefusedException unavailable(String message, String fix) {
        return Sandbox.unavailable(message, fix).exception();
    }
}
