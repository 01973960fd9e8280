package dev.slotgate.standalone.broker;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Finds out before anything starts whether a loopback port can be had. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private static final int TRIES = 50;

    private Ports() {}

    /** The wanted port, or any free one for 0. {@code flag} is how the user chooses another. */
    public static int require(int wanted, String flag) {
        try {
            return wanted == 0 ? anyFree() : probe(wanted);
        } catch (IOException e) {
            throw new Fault("cannot listen on %s:%d (%s): choose another port with %s, or 0 for any free one"
                    .formatted(LOOPBACK, wanted, e.getMessage(), flag));
        }
    }

    /** The preferred port if it is free, and else any. */
    public static int prefer(int preferred) throws IOException {
        try {
            return preferred == 0 ? anyFree() : probe(preferred);
        } catch (IOException taken) {
            return anyFree();
        }
    }

    /** Below the range that connections draw from, so that none of them takes it before it is listened on. */
    private static int anyFree() throws IOException {
        for (int triesLeft = TRIES; ; triesLeft--) {
            try {
                return probe(ThreadLocalRandom.current().nextInt(10_000, 32_000));
            } catch (IOException taken) {
                if (triesLeft == 0) {
                    throw taken;
                }
            }
        }
    }

    private static int probe(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
