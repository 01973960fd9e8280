package dev.slotgate.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "keys",
        description = "Type into a launch's terminal.",
        footer = {"%nExamples:", "  slotgate keys ID 'make test' --enter", "  slotgate keys ID $'\\003'    # Ctrl-C"})
public final class KeysCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "ID", description = "The launch.")
    String id = "";

    @Parameters(
            index = "1",
            paramLabel = "TEXT",
            description = "Typed as it is. Put -- first if it starts with a dash.")
    String text = "";

    @Option(names = "--enter", description = "Press Enter afterwards.")
    boolean enter;

    @Override
    public Integer call() throws IOException {
        byte[] typed = (enter ? text + "\r" : text).getBytes(UTF_8);
        try (MessageChannel line = LocalLauncher.locate().ask(new Message.Keys(id, typed))) {
            LocalLauncher.next(line, Message.Done.class);
        }
        return ExitCode.OK;
    }
}
