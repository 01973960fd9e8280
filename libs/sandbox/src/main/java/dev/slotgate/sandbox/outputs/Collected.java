package dev.slotgate.sandbox.outputs;

import dev.slotgate.events.OutputFile;
import dev.slotgate.schemas.Refusal;
import java.util.List;
import java.util.Optional;

/**
 * What became of a launch's declared outputs.
 *
 * @param files those that passed every check, in the order declared
 * @param failure the fault of the first one that did not
 */
public record Collected(List<OutputFile> files, Optional<Refusal> failure) {
    public Collected {
        files = List.copyOf(files);
    }
}
