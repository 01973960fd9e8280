package dev.slotgate.standalone;

import dev.slotgate.cli.SlotgateCommand;
import dev.slotgate.cli.instance.PersonalUse;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;

/** Starts before Quarkus does, because the services need a broker, and their settings depend on the arguments. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals(PersonalUse.COMMAND)) {
            PersonalServer.serve(PersonalUse.fromArguments(List.of(args)));
        } else {
            SlotgateCommand.main(args);
        }
    }
}
