package dev.slotgate.cli.terminal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.Fault;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.PrivateModes;
import dev.slotgate.terminal.WindowSize;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import org.jspecify.annotations.Nullable;

/**
 * The terminal that this command runs in, if its input is one. It is put back as it was found on any exit but SIGKILL.
 * {@code stty} does the work, and starts sooner than a native library loads.
 */
public final class OwnTerminal implements AutoCloseable {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private volatile @Nullable String found;
    private volatile boolean alternate;
    private volatile boolean styled;
    private volatile boolean midLine;
    private volatile boolean closed;
    private boolean takenOver;

    /** Empty if there is no terminal, or it has never been given a size. */
    public static Optional<WindowSize> size() {
        return stty("size").flatMap(answer -> {
            Scanner numbers = new Scanner(answer);
            int rows = numbers.nextInt();
            int columns = numbers.nextInt();
            return rows == 0 || columns == 0 ? Optional.empty() : Optional.of(new WindowSize(columns, rows));
        });
    }

    /** From now on every key, Ctrl-C included, is input. */
    public synchronized void takeOver() {
        if (takenOver) {
            return;
        }
        takenOver = true;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "restore-terminal"));
        found = stty("-g").orElse(null);
        if (found != null && stty("raw", "-echo", "-iexten").isEmpty()) {
            throw new Fault("cannot put the terminal in raw mode");
        }
    }

    /** Returns false if nobody reads any more. */
    boolean show(Message.Output output) {
        alternate = output.alternate();
        styled |= output.text().indexOf('\033') >= 0;
        midLine = !output.text().endsWith("\n");
        return closed || write(output.text());
    }

    /** Whether all three of this process's standard streams are a terminal. */
    public static boolean isInteractive() {
        return isTerminal(0) && isTerminal(1) && isTerminal(2);
    }

    /** Shows a step's output as it is, which needs raw mode: the step's own terminal has already ended its lines. */
    public void pass(byte[] output) throws IOException {
        takeOver();
        String text = new String(output, ISO_8859_1);
        int entered = text.lastIndexOf(PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, true));
        int left = text.lastIndexOf(PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, false));
        alternate = entered == left ? alternate : entered > left;
        styled |= text.indexOf('\033') >= 0;
        midLine = !text.endsWith("\n");
        out.write(output);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        String settings = found;
        if (settings != null) {
            var unused = stty(settings);
        }
        // Input may be a pipe while the step's modes still reach a terminal.
        if (settings != null || isTerminal(1)) {
            write((alternate ? PrivateModes.set(PrivateModes.ALTERNATE_SCREEN, false) : "")
                    + (styled ? PrivateModes.reset() : "")
                    + (midLine && !alternate ? "\r\n" : ""));
        }
    }

    private static boolean isTerminal(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/|tty|console).*");
        } catch (IOException notOpen) {
            return false;
        }
    }

    private boolean write(String text) {
        try {
            out.write(text.getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Empty if it failed, as it does when the input is no terminal. */
    private static Optional<String> stty(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder("stty")
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.command().addAll(List.of(arguments));
        try {
            Process stty = builder.start();
            String answer = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
            return stty.onExit().join().exitValue() == 0 ? Optional.of(answer) : Optional.empty();
        } catch (IOException e) {
            throw new Fault("stty, from coreutils, is needed", e);
        }
    }
}
