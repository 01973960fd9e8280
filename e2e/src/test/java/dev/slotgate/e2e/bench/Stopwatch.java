package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.harness.Checkout;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times a brief program from a small C process. Starting it from this JVM, with its hundreds of descriptors, would add
 * a fifth to bubblewrap's time, and flatter Slotgate.
 */
final class Stopwatch implements AutoCloseable {
    private final List<String> command;
    private final Process process;
    private final BufferedWriter orders;
    private final BufferedReader times;

    Stopwatch(Path folder, List<String> command) throws IOException, InterruptedException {
        Path program = folder.resolve("stopwatch");
        Path source = Checkout.ROOT.resolve("e2e/src/test/c/stopwatch.c");
        new Peer("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", program, source).run();
        this.command = command;
        process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), command.stream())
                        .toList())
                .redirectError(Redirect.INHERIT)
                .start();
        orders = process.outputWriter();
        times = process.inputReader();
    }

    double millis(int runs, int atOnce) throws IOException {
        orders.write(runs + " " + atOnce + "\n");
        orders.flush();
        String nanos = times.readLine();
        if (nanos == null) {
            throw new IOException(command + " failed");
        }
        return Long.parseLong(nanos) / 1e6;
    }

    @Override
    public void close() {
        process.destroy();
    }
}
