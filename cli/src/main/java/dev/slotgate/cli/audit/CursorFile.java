package dev.slotgate.cli.audit;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Keeps the cursor of the last line that was written out, also when a signal ends the process. */
final class CursorFile {
    private static final Duration LAST_LINE = Duration.ofSeconds(2);

    private final Optional<Path> file;
    private final ReentrantLock printing = new ReentrantLock(true);
    private volatile String printed = "";
    private String saved = "";

    CursorFile(Optional<Path> file) {
        this.file = file;
        file.ifPresent(unused -> Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "save-cursor")));
    }

    Optional<String> read() throws IOException {
        return file.isPresent() && Files.exists(file.get())
                ? Optional.of(Files.readString(file.get()))
                : Optional.empty();
    }

    /** Notes the cursor if the output succeeds, and says whether it did. */
    boolean advance(String cursor, BooleanSupplier output) {
        printing.lock();
        try {
            boolean written = output.getAsBoolean();
            if (written) {
                printed = cursor;
            }
            return written;
        } finally {
            printing.unlock();
        }
    }

    synchronized void save() throws IOException {
        String cursor = printed;
        if (file.isPresent() && !cursor.equals(saved)) {
            Path draft = Files.writeString(
                    Path.of(file.get() + ".draft"),
                    cursor + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, file.get(), StandardCopyOption.ATOMIC_MOVE);
            saved = cursor;
        }
    }

    /** It keeps the lock, so that no line follows the saved cursor. */
    private void stop() {
        try {
            var unused = printing.tryLock(LAST_LINE.toSeconds(), TimeUnit.SECONDS);
            save();
        } catch (IOException | InterruptedException e) {
            System.err.println("slotgate: the cursor was not saved: " + Fault.describe(e));
        }
    }
}
