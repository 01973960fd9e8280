package dev.slotgate.standalone;

import dev.slotgate.cli.SlotgateCommand;
import io.quarkus.runtime.annotations.QuarkusMain;

/** Starts before Quarkus does, because the services need a broker, and their settings depend on the arguments. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        SlotgateCommand.main(args);
    }
}
