package dev.slotgate.sandbox.outputs;

import dev.slotgate.events.OutputFile;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileContent;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The files that one launch has to write. It hands back only a regular file that the launch wrote and that its account
 * could read itself. It lives as long as the grants that it was made from.
 */
public final class DeclaredOutputs {
    /** Holes are free to make and slow to hash, so one launch's outputs may have only so many bytes of them. */
    private static final long MOST_HOLE_BYTES = 4L << 30;

    private final OpenGrants grants;
    private final List<Output> outputs;
    private final Optional<Freshness> freshness;
    private long holeBytes;

    private DeclaredOutputs(OpenGrants grants, List<Output> outputs) {
        this.grants = grants;
        this.outputs = outputs;
        this.freshness = outputs.isEmpty() ? Optional.empty() : Optional.of(new Freshness(outputs));
        freshness.ifPresent(held -> grants.onClose(held::close));
    }

    /**
     * Notes what earlier attempts left. Call it just before the launch.
     *
     * @param names relative to the grants' output folder, which there must be unless this is empty
     */
    public static DeclaredOutputs expect(OpenGrants grants, List<String> names) {
        return new DeclaredOutputs(
                grants,
                names.stream()
                        .distinct()
                        .map(name -> new Output(
                                name,
                                grants.outputDir()
                                        .orElseThrow(() -> new IllegalArgumentException("outputs need an outputDir"))))
                        .toList());
    }

    /** Checks and reads the outputs. Call it once the step has ended. */
    public Collected collect() {
        List<OutputFile> files = new ArrayList<>();
        List<Refusal> faults = new ArrayList<>();
        holeBytes = 0;
        for (Output output : outputs) {
            try (Descriptor file = output.open(grants)) {
                FileStatus status = file.status();
                requireWrittenByLaunch(output, status);
                files.add(read(output, file, status));
            } catch (RefusedException e) {
                faults.add(e.refusal());
            } catch (IOException e) {
                faults.add(output.refusal(
                        Code.OUTPUT_INVALID, "could not be read: " + e.getMessage(), "check the file on the host"));
            }
        }
        return new Collected(files, faults.stream().findFirst());
    }

    private void requireWrittenByLaunch(Output output, FileStatus file) throws RefusedException {
        Freshness since = freshness.orElseThrow();
        // Under its other name, the file may be one that the step was not granted and that somebody else has written.
        if (file.links() > 1 && !(file.uid() == grants.account().uid() && since.wasCreated(file))) {
            throw output.invalid(
                    "is a hard link to a file that this launch did not create",
                    "have the step write a file of its own");
        }
        if (!since.wasWritten(file)) {
            throw output.refusal(
                            Code.OUTPUT_STALE,
                            "was left by an earlier attempt, and this launch did not write it",
                            "have the step write it on every attempt")
                    .exception();
        }
    }

    private OutputFile read(Output output, Descriptor file, FileStatus before) throws IOException, RefusedException {
        try (FileContent content = file.read()) {
            long holes = content.holeBytes();
            if (holes > MOST_HOLE_BYTES - holeBytes) {
                throw output.invalid(
                        "is sparse: a launch's outputs may have %d GiB of holes in all"
                                .formatted(MOST_HOLE_BYTES >> 30),
                        "pack it, or leave it out of outputs");
            }
            holeBytes += holes;
            OutputFile read = OutputContent.read(output, content, before.size());
            FileStatus after = file.status();
            if (after.size() != before.size() || !after.modified().equals(before.modified())) {
                throw output.invalid("changed after the step had ended", "give each launch an outputDir of its own");
            }
            return read;
        }
    }
}
