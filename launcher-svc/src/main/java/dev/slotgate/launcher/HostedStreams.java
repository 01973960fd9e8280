package dev.slotgate.launcher;

import dev.slotgate.events.Result;
import dev.slotgate.hostagent.Job;
import dev.slotgate.launcher.live.OutputPublisher;
import dev.slotgate.launcher.terminals.RunningLaunches;
import dev.slotgate.launcher.terminals.Terminal;
import dev.slotgate.sandbox.StepStreams;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.streams.Capture;
import java.util.Optional;

/** A step's streams on a host: its output goes to Kafka, or else to a terminal that the launcher keeps for it. */
final class HostedStreams implements StepStreams {
    private final OutputPublisher.Feed live;
    private final Capture capture;
    private final RunningLaunches.Entry listed;

    HostedStreams(Job job, Secrets secrets, OutputPublisher publisher, RunningLaunches running) {
        live = publisher.open(job.id());
        capture = new Capture(live, secrets);
        listed = running.add(job, secrets);
    }

    @Override
    public Optional<StepInput> input() {
        return listed.terminal().map(Terminal::keyboard);
    }

    @Override
    public void output(StandardStream stream, byte[] bytes) {
        listed.terminal().ifPresentOrElse(screen -> screen.output(bytes), () -> capture.output(stream, bytes));
    }

    @Override
    public void finish(Result.Builder result) {
        capture.addTo(result);
        listed.terminal().ifPresent(screen -> screen.finish(result));
    }

    @Override
    public void close() {
        listed.close();
        live.end();
    }
}
