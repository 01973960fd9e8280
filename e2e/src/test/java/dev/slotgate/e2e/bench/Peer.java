package dev.slotgate.e2e.bench;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;

/** A program that is timed. Unlike the tests' commands, it is started and awaited with nothing in between. */
final class Peer {
    private final ProcessBuilder process;

    Peer(Object... words) {
        process = new ProcessBuilder(Arrays.stream(words).map(Object::toString).toList())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
    }

    Peer env(String name, Object value) {
        process.environment().put(name, value.toString());
        return this;
    }

    void run() throws IOException, InterruptedException {
        int exit = process.start().waitFor();
        if (exit != 0) {
            throw new IOException(process.command() + " exited with " + exit);
        }
    }
}
