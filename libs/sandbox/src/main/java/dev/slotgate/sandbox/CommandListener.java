package dev.slotgate.sandbox;

import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.denials.DenialLog;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.sandbox.step.NameAnswer;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.step.StepListener;
import java.util.List;
import java.util.Optional;

/** Passes on what one command of a step does. */
record CommandListener(StepStreams streams, DenialLog denials, NameTable names) implements StepListener {
    @Override
    public Optional<NameAnswer> lookUp(byte[] query) {
        return names.lookUp(query);
    }

    @Override
    public void output(StandardStream stream, byte[] bytes) {
        streams.output(stream, bytes);
    }

    @Override
    public void failed(List<FailedCall> calls) {
        denials.record(calls);
    }
}
