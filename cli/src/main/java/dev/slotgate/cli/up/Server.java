package dev.slotgate.cli.up;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Runs an instance. It is found as a service, so that the other commands need not load a broker or Quarkus. */
public interface Server {
    /** Starts the line that an instance prints once a request would be served. */
    String READY = "slotgate ready";

    /**
     * What {@code up} was asked for. A port of 0 is any free one.
     *
     * @param policy absent for the starter policy in the state folder
     * @param temporary it serves one command, so warming up would cost more than it saves
     */
    record Options(@Nullable Path policy, int brokerPort, int httpPort, boolean temporary) {}

    /** Prints the ready line, serves until the process is told to stop, and returns the exit code. */
    int serve(Options options, PrintWriter out, PrintWriter err) throws IOException;
}
