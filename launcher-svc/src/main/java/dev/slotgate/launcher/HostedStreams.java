package dev.slotgate.launcher;

import dev.slotgate.events.Result;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.live.OutputPublisher;
import dev.slotgate.launcher.terminals.Pipes;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.launcher.terminals.Terminal;
import dev.slotgate.sandbox.StepStreams;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.streams.Capture;
import java.util.Optional;

/** A step's streams on a host: its output goes to Kafka, or else stays here, for a terminal or a local caller's pipes. */
final class HostedStreams implements StepStreams {
    private final OutputPublisher.Feed live;
    private final RunningLaunches.Entry listed;
    private final Capture capture;

    HostedStreams(Job job, Secrets secrets, StopSwitch stop, OutputPublisher publisher, RunningLaunches running) {
        live = publisher.open(job.subject());
        listed = running.add(job, secrets, stop);
        capture = new Capture(listed.pipes().isPresent() ? listed.pipes().get() : live, secrets);
    }

    @Override
    public Optional<StepInput> input() {
        return listed.terminal().map(Terminal::keyboard).or(() -> listed.pipes().map(Pipes::input));
    }

    @Override
    public void output(StandardStream stream, byte[] bytes) {
        listed.terminal().ifPresentOrElse(screen -> screen.output(bytes), () -> capture.output(stream, bytes));
    }

    @Override
    public void finish(Result.Builder result) {
        capture.addTo(result);
        listed.terminal().ifPresent(screen -> screen.finish(result));
        listed.pipes().ifPresent(unused -> result.setStdout(""));
    }

    @Override
    public void close() {
        listed.close();
        live.end();
    }
}
