package dev.slotgate.sandbox.outputs;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileClock;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.WriteWatch;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Tells what a launch wrote from what was there before it, without touching an earlier attempt's files. */
final class Freshness implements AutoCloseable {
    private final WriteWatch watch = new WriteWatch();
    private final List<Earlier> earlier = new ArrayList<>();
    private final Instant start;

    /** Held open, so that no new file can get its inode number. */
    private record Earlier(Descriptor file, FileStatus status) {}

    Freshness(List<Output> outputs) {
        outputs.forEach(this::remember);
        start = FileClock.divide();
    }

    private void remember(Output output) {
        Descriptor file;
        try {
            file = output.openUnchecked();
        } catch (IOException | RefusedException noFileYet) {
            // Whatever is found under this name later is judged by its times alone.
            return;
        }
        try {
            earlier.add(new Earlier(file, file.status()));
            watch.add(file);
        } catch (IOException unknowable) {
            file.close();
        }
    }

    boolean wasCreated(FileStatus file) {
        return file.born().filter(born -> !born.isBefore(start)).isPresent();
    }

    boolean wasWritten(FileStatus file) {
        for (Earlier before : earlier) {
            if (before.status().isSameInode(file)) {
                return !file.modified().equals(before.status().modified())
                        || file.size() != before.status().size()
                        || watch.sawWrite(before.file());
            }
        }
        // A new file may carry an old time, as after tar or cp -p; an old one may have been moved here.
        boolean touched = !file.changed().isBefore(start);
        boolean modified = !file.modified().isBefore(start) && !file.modified().isAfter(file.changed());
        return wasCreated(file) || (touched && (modified || file.born().isEmpty()));
    }

    @Override
    public void close() {
        watch.close();
        earlier.forEach(before -> before.file().close());
    }
}
