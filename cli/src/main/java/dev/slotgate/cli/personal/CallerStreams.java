package dev.slotgate.cli.personal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.cli.terminal.OwnTerminal;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.sandbox.StepStreams;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.StandardStream;
import dev.slotgate.sandbox.streams.Capture;
import dev.slotgate.terminal.WindowSize;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import org.jline.utils.Signals;

/** Joins a step to this process's own standard streams, or to its terminal. A slow reader slows the step, and loses nothing. */
public final class CallerStreams implements StepStreams {
    private static final int CHUNK_BYTES = 64 * 1024;

    private final OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    private final OutputStream stderr = new FileOutputStream(FileDescriptor.err);
    private final Capture capture = new Capture((stream, offset, bytes) -> {}, Secrets.NONE);
    private final OwnTerminal terminal = new OwnTerminal();
    private final Request request;
    private final boolean silent;
    private final StopSwitch stop;
    private final Optional<StepInput> input;
    private Runnable onStart = () -> {};
    private volatile boolean readerLeft;

    /** If {@code silent}, the output goes only into the result. */
    public CallerStreams(Request request, boolean silent, StopSwitch stop) {
        this.request = request;
        this.silent = silent;
        this.stop = stop;
        if (request.getTerminal()) {
            input = Optional.of(StepInput.terminal(OwnTerminal.size().orElse(WindowSize.USUAL)));
        } else {
            input = request.getStdin() == null ? Optional.of(StepInput.pipe()) : Optional.empty();
        }
    }

    CallerStreams whenStarted(Runnable action) {
        onStart = action;
        return this;
    }

    @Override
    public Optional<StepInput> input() {
        return input;
    }

    /** Only now is the caller's input read, so a refusal leaves it for the next command. */
    @Override
    public void started() {
        onStart.run();
        input.ifPresent(step -> {
            if (request.getTerminal()) {
                terminal.takeOver();
                Signals.register("WINCH", () -> OwnTerminal.size().ifPresent(step::resize));
            }
            Thread reader = new Thread(() -> forward(step), "stdin");
            reader.setDaemon(true);
            reader.start();
        });
    }

    private void forward(StepInput step) {
        InputStream in = new FileInputStream(FileDescriptor.in);
        byte[] chunk = new byte[CHUNK_BYTES];
        try {
            step.write(requireNonNullElse(request.getStdin(), "").getBytes(UTF_8));
            for (int count = in.read(chunk); count > 0; count = in.read(chunk)) {
                step.write(Arrays.copyOf(chunk, count));
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("slotgate: cannot read standard input: " + e.getMessage());
        }
        if (!request.getTerminal()) {
            step.end();
        }
    }

    @Override
    public void output(StandardStream stream, byte[] bytes) {
        capture.output(stream, bytes);
        try {
            if (request.getTerminal() && !silent) {
                terminal.pass(bytes);
            } else if (!silent) {
                (stream == StandardStream.STDOUT ? stdout : stderr).write(bytes);
            }
        } catch (IOException e) {
            readerLeft = true;
            stop.trip(StopSwitch.Reason.CANCEL);
        }
    }

    public boolean readerLeft() {
        return readerLeft;
    }

    @Override
    public void finish(Result.Builder result) {
        capture.addTo(result);
    }

    @Override
    public void close() {
        terminal.close();
    }
}
