package dev.slotgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** The process's own streams in UTF-8, flushed by line. Unlike {@link System#out} they report a closed pipe. */
final class StandardStreams {
    private StandardStreams() {}

    static PrintWriter out() {
        return new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    }

    static PrintWriter err() {
        return new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    }
}
