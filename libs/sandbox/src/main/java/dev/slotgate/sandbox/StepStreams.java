package dev.slotgate.sandbox;

import dev.slotgate.events.Result;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.sandbox.step.StandardStream;
import java.util.Optional;

/** Where a step's input comes from and its output goes. It is closed however the step ends. */
public interface StepStreams extends AutoCloseable {
    /** Empty for the request's own {@code stdin}. */
    Optional<StepInput> input();

    /** The command has begun. Its first output may come sooner than this. */
    default void started() {}

    /** While this blocks, the step waits. */
    void output(StandardStream stream, byte[] bytes);

    /** Adds what it knows of the output to the result of a step that has ended. */
    void finish(Result.Builder result);

    @Override
    void close();
}
