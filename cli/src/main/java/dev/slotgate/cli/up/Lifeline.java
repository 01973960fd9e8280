package dev.slotgate.cli.up;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Halts a temporary instance the moment that its standard input closes. It need not stop in good order: its state is
 * about to be removed, and a step cannot outlive its launcher.
 */
public final class Lifeline {
    private Lifeline() {}

    public static void hold() {
        Thread thread = new Thread(Lifeline::haltWithCaller, "lifeline");
        thread.setDaemon(true);
        thread.start();
    }

    private static void haltWithCaller() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println(Fault.describe(e));
        }
        Runtime.getRuntime().halt(ExitCode.OK);
    }
}
